cmake_minimum_required(VERSION 3.22)
project(keylint VERSION 0.1.0 LANGUAGES C DESCRIPTION "Static analyzer for Redis and memcached cache keys")

option(KEYLINT_TESTS "Build the tests" OFF)
option(KEYLINT_WERROR "Treat warnings as errors" OFF)
set(KEYLINT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(XXHASH REQUIRED libxxhash)

# One library holds everything but main(). A folder with dependencies of its own adds them in a module.cmake.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} analyzer/*.c rules/*.c)
list(FILTER sources EXCLUDE REGEX "^analyzer/(tests/|cli/main\\.c$)")
add_library(keylint_core STATIC ${sources})
target_include_directories(keylint_core PUBLIC analyzer ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_include_directories(keylint_core SYSTEM PUBLIC ${XXHASH_INCLUDE_DIRS})
target_compile_definitions(keylint_core PUBLIC _GNU_SOURCE KEYLINT_VERSION="${PROJECT_VERSION}")
target_compile_options(keylint_core PUBLIC -Wall -Wextra $<$<BOOL:${KEYLINT_WERROR}>:-Werror>)
target_link_libraries(keylint_core PUBLIC PkgConfig::CJSON Threads::Threads m)
if(KEYLINT_SANITIZE)
  target_compile_options(keylint_core PUBLIC -fsanitize=${KEYLINT_SANITIZE} -fno-sanitize-recover=all)
  target_link_options(keylint_core PUBLIC -fsanitize=${KEYLINT_SANITIZE})
endif()

add_executable(keylint analyzer/cli/main.c)
target_link_libraries(keylint PRIVATE keylint_core)

include(GNUInstallDirs)
install(TARGETS keylint)

file(GLOB_RECURSE modules CONFIGURE_DEPENDS analyzer/module.cmake rules/module.cmake)
foreach(module ${modules})
  include(${module})
endforeach()

if(KEYLINT_TESTS)
  enable_testing()
  include(analyzer/tests/tests.cmake)
endif()
