# The tree-sitter runtime and grammars, compiled from their makers' npm packages. No install script runs.
set(packages ${PROJECT_BINARY_DIR}/grammars)
set(manifests ${CMAKE_CURRENT_LIST_DIR}/package.json ${CMAKE_CURRENT_LIST_DIR}/package-lock.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manifests})

file(SHA256 ${CMAKE_CURRENT_LIST_DIR}/package-lock.json lock_hash)
set(stamp ${packages}/node_modules/${lock_hash}.installed)
if(NOT EXISTS ${stamp})
  find_program(NPM npm REQUIRED)
  file(COPY ${manifests} DESTINATION ${packages})
  # The grammars ask for different versions of the Node.js binding, which is not used.
  execute_process(COMMAND ${NPM} ci --ignore-scripts --legacy-peer-deps --no-audit --no-fund
                  WORKING_DIRECTORY ${packages} COMMAND_ERROR_IS_FATAL ANY)
  file(TOUCH ${stamp})
endif()

set(runtime ${packages}/node_modules/tree-sitter/vendor/tree-sitter/lib)
add_library(keylint_grammars STATIC ${runtime}/src/lib.c)
set_source_files_properties(${runtime}/src/lib.c PROPERTIES INCLUDE_DIRECTORIES ${runtime}/src)
foreach(grammar python php/php go javascript typescript/typescript typescript/tsx)
  set(folder ${packages}/node_modules/tree-sitter-${grammar}/src)
  file(GLOB grammar_sources ${folder}/*.c)
  set_source_files_properties(${grammar_sources} PROPERTIES INCLUDE_DIRECTORIES ${folder})
  target_sources(keylint_grammars PRIVATE ${grammar_sources})
endforeach()
target_include_directories(keylint_grammars SYSTEM PUBLIC ${runtime}/include)
target_compile_definitions(keylint_grammars PRIVATE _DEFAULT_SOURCE NDEBUG)
target_compile_options(keylint_grammars PRIVATE -O2 -g0 -w)
target_link_libraries(keylint_core PUBLIC keylint_grammars)
