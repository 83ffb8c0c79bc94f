# Only libclang's headers are needed to build: workers load the library of the same version when they start.
file(GLOB llvm_folders /usr/lib/llvm-* /usr/lib64/llvm* /usr/lib/llvm[0-9]*)
list(FILTER llvm_folders INCLUDE REGEX "(19|[2-9][0-9])$")
find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${llvm_folders} PATH_SUFFIXES include REQUIRED)
target_include_directories(keylint_core SYSTEM PUBLIC ${LIBCLANG_INCLUDE_DIR})
cmake_path(GET LIBCLANG_INCLUDE_DIR PARENT_PATH llvm_prefix)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/install.c PROPERTIES
                            COMPILE_DEFINITIONS KEYLINT_LLVM_PREFIX="${llvm_prefix}")
target_link_libraries(keylint_core PUBLIC ${CMAKE_DL_LIBS})
