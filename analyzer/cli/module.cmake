# What is installed, and the Debian package of it.
include(GNUInstallDirs)
install(TARGETS keylint)

# The program itself prints these, so they cannot drift from it.
function(install_generated kind path)
  set(file ${PROJECT_BINARY_DIR}/share/${path})
  get_filename_component(folder ${path} DIRECTORY)
  add_custom_command(
    OUTPUT ${file}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/share/${folder}
    COMMAND keylint generate ${kind} > ${file}
    DEPENDS keylint
    VERBATIM)
  add_custom_target(keylint_${kind} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/${folder})
endfunction()

set(KEYLINT_ZSH_FOLDER site-functions CACHE STRING "Where zsh finds completions; Debian's has vendor-completions")
install_generated(man man/man1/keylint.1)
install_generated(bash bash-completion/completions/keylint)
install_generated(zsh zsh/${KEYLINT_ZSH_FOLDER}/_keylint)
install_generated(fish fish/vendor_completions.d/keylint.fish)
install_generated(schema keylint/keylint.schema.json)

# The licences of what is linked in travel with the program. ci/dist adds to this folder.
install(DIRECTORY ${PROJECT_BINARY_DIR}/licenses DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "keylint project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Traces how each key is built, and reports those that can serve a wrong value.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# libclang and OpenSSL are loaded only when C, C++ or TLS needs them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, libclang1-19, libclang-common-19-dev, libssl3")
include(CPack)
