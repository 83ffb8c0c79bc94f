pkg_check_modules(HIREDIS REQUIRED IMPORTED_TARGET hiredis)
target_link_libraries(keylint_core PUBLIC PkgConfig::HIREDIS ${CMAKE_DL_LIBS})
# Only OpenSSL's headers: tls.c loads the library when a URL asks for it.
pkg_check_modules(LIBSSL REQUIRED libssl>=3)
target_include_directories(keylint_core SYSTEM PRIVATE ${LIBSSL_INCLUDE_DIRS})
