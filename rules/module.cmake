# Builds the rule pages and the library tables into the program. base/embedded.h reads them.
file(GLOB embedded CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.md ${CMAKE_CURRENT_LIST_DIR}/apis/*.json)
set(embedded_list ${PROJECT_BINARY_DIR}/generated/embedded_files.txt)
set(embedded_source ${PROJECT_BINARY_DIR}/generated/embedded_files.c)
# The list is a file of its own, so that removing a page rebuilds too.
file(CONFIGURE OUTPUT ${embedded_list} CONTENT "@embedded@" @ONLY)
add_custom_command(
  OUTPUT ${embedded_source}
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_LIST_DIR} -DLIST=${embedded_list} -DOUTPUT=${embedded_source} -P
          ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  DEPENDS ${embedded} ${embedded_list} ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  COMMENT "Embedding rule pages and library tables"
  VERBATIM)
target_sources(keylint_core PRIVATE ${embedded_source})
