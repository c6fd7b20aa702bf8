# The man pages and shell completions are made from the commands' own tables, into manual/ of the build.
add_executable(collsim-manual main.cpp completions.cpp man_pages.cpp vocabulary.cpp)
target_link_libraries(collsim-manual PRIVATE collsim_commands)

set(folder ${PROJECT_BINARY_DIR}/manual)
add_custom_command(OUTPUT ${folder}/man1/collsim.1 DEPENDS collsim-manual
                   COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
                   COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}/man1
                   COMMAND collsim-manual ${folder} ${PROJECT_VERSION} ${COLLSIM_DATE}
                   COMMENT "Writing the man pages and shell completions" VERBATIM)
add_custom_target(manual_pages ALL DEPENDS ${folder}/man1/collsim.1)
