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

# Each e2e/test_NAME.py runs the built program, in a virtual environment that the first test makes.
set(KEYLINT_TEST_VENV ${PROJECT_BINARY_DIR}/venv CACHE PATH "The end-to-end tests' virtual environment")
add_test(NAME e2e_environment
         COMMAND ${PROJECT_SOURCE_DIR}/ci/venv ${KEYLINT_TEST_VENV} ${CMAKE_CURRENT_LIST_DIR}/e2e/requirements.txt)
set_tests_properties(e2e_environment PROPERTIES FIXTURES_SETUP venv)

file(GLOB e2e_tests CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/e2e/test_*.py)
if(KEYLINT_SANITIZE)
  # It builds programs of its own, so a second run would show nothing new.
  list(FILTER e2e_tests EXCLUDE REGEX "/test_install\\.py$")
endif()
foreach(source ${e2e_tests})
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME e2e_${name} COMMAND ${KEYLINT_TEST_VENV}/bin/python -B -m pytest -q -p no:cacheprovider ${source})
  set_tests_properties(e2e_${name} PROPERTIES FIXTURES_REQUIRED venv ENVIRONMENT KEYLINT=$<TARGET_FILE:keylint>)
endforeach()
