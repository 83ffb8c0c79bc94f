# Builds the rule pages and the library tables into the program. base/embedded.h reads them.
file(GLOB embedded CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.md ${CMAKE_CURRENT_LIST_DIR}/apis/*.json)
keylint_embed(embedded_files ${CMAKE_CURRENT_LIST_DIR} ${embedded})
