add_executable(collsim-fit-steps main.cpp)
target_link_libraries(collsim-fit-steps PRIVATE collsim_command_line)
set_target_properties(collsim-fit-steps PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
