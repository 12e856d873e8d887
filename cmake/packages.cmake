# What `cmake --install` installs, and the packages that `cpack` makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS handrail_program handrail EXPORT handrail INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/handrail TYPE INCLUDE)
install(EXPORT handrail NAMESPACE handrail:: FILE handrailConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/handrail)
write_basic_package_version_file(handrailConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/handrailConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/handrail)

# Installs what `handrail help TOPIC` prints.
function(install_help topic folder name)
  set(output ${PROJECT_BINARY_DIR}/help/${name})
  add_custom_command(OUTPUT ${output} COMMAND handrail_program help ${topic} > ${output} DEPENDS handrail_program)
  add_custom_target(handrail_help_${topic} ALL DEPENDS ${output})
  install(FILES ${output} DESTINATION ${folder})
endfunction()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/help)
install_help(man ${CMAKE_INSTALL_MANDIR}/man1 handrail.1)
install_help(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions handrail)
install_help(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d handrail.fish)
# Debian's zsh looks in the first under /usr, and every zsh in the second under /usr/local.
install_help(zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _handrail)
install(FILES ${PROJECT_BINARY_DIR}/help/_handrail DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)

# Not on PATH, so that it never shadows the real agent-desktop.
file(RELATIVE_PATH program_from_link ${CMAKE_INSTALL_FULL_DATADIR}/handrail/bin ${CMAKE_INSTALL_FULL_BINDIR}/handrail)
file(CREATE_LINK ${program_from_link} ${PROJECT_BINARY_DIR}/help/agent-desktop SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/help/agent-desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/handrail/bin)

install(FILES README.md CHANGELOG.md LICENSE NOTICE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
install(DIRECTORY skills DESTINATION ${CMAKE_INSTALL_DATADIR}/handrail)
# The licences of the libraries that are linked in, where the system keeps them as Debian does.
foreach(package libfmt-dev libpugixml-dev libutf8proc-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${package} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The handrail project")
set(CPACK_PACKAGE_VENDOR "The handrail project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME handrail-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION "A command line, an MCP server, an HTTP server and a C++ library for AI agents and tests.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "chromium | chromium-browser | google-chrome-stable, libcurl4")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "adb, at-spi2-core, firefox-esr, libsystemd0, libxcb1")
include(CPack)
