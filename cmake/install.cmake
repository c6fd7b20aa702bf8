# What `cmake --install` gives, in two components: the program, and the library for C++.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(data ${CMAKE_INSTALL_DATADIR})
set(manual ${PROJECT_BINARY_DIR}/manual)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS collsim)
install(DIRECTORY ${manual}/man1 TYPE MAN)
install(FILES ${manual}/collsim.bash DESTINATION ${data}/bash-completion/completions RENAME collsim)
install(FILES ${manual}/collsim.fish DESTINATION ${data}/fish/vendor_completions.d)
install(FILES ${manual}/collsim.zsh DESTINATION ${data}/zsh/site-functions RENAME _collsim)
install(FILES README.md CHANGELOG.md LICENSE NOTICE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/collsim)
list(TRANSFORM COLLSIM_LAYERS PREPEND collsim_ OUTPUT_VARIABLE layers)
install(TARGETS collsim_library ${layers} chakra_messages EXPORT collsim-targets
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/collsim INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/collsim)
install(DIRECTORY sim DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/collsim FILES_MATCHING PATTERN *.h)
install(EXPORT collsim-targets NAMESPACE collsim:: DESTINATION ${package})
write_basic_package_version_file(collsim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/collsim-config.cmake ${PROJECT_BINARY_DIR}/collsim-config-version.cmake DESTINATION ${package})
