# The test of the Redis command table asks a real server. Tests are defined after modules, hence DEFER.
if(KEYLINT_TESTS)
  pkg_check_modules(HIREDIS REQUIRED IMPORTED_TARGET hiredis)
  cmake_language(DEFER CALL target_link_libraries test_redis_commands PRIVATE PkgConfig::HIREDIS)
endif()
