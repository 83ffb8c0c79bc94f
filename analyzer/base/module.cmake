# Builds files into the program as `const EmbeddedFile NAME[]`, each under its path from ROOT.
function(keylint_embed name root)
  set(list ${PROJECT_BINARY_DIR}/generated/${name}.txt)
  set(source ${PROJECT_BINARY_DIR}/generated/${name}.c)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  # The list is a file of its own, so that removing a file rebuilds too.
  file(CONFIGURE OUTPUT ${list} CONTENT "@ARGN@" @ONLY)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DROOT=${root} -DLIST=${list} -DOUTPUT=${source} -P ${script}
    DEPENDS ${ARGN} ${list} ${script}
    COMMENT "Embedding ${name}"
    VERBATIM)
  target_sources(keylint_core PRIVATE ${source})
endfunction()
