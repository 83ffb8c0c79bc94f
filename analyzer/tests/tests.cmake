# Each test_NAME.c is a Check program of its own, linked with support/.
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

file(GLOB support CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/support/*.c)
add_library(keylint_test_support STATIC ${support})
target_link_libraries(keylint_test_support PUBLIC keylint_core PkgConfig::CHECK)
target_compile_definitions(keylint_test_support PUBLIC KEYLINT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

file(GLOB unit_tests CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE keylint_test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
