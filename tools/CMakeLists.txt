add_library(collsim_command_line STATIC command.cpp command_line.cpp lone_program.cpp output.cpp slips.cpp)
target_link_libraries(collsim_command_line PUBLIC collsim_report collsim_analysis collsim_formats spdlog::spdlog
                      PRIVATE Boost::program_options)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(command|command_line|lone_program|main|output|slips)\\.cpp$")
add_library(collsim_commands STATIC ${sources})
target_link_libraries(collsim_commands PUBLIC collsim_command_line)
collsim_reuse_headers(collsim_commands library_headers)

add_executable(collsim main.cpp)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS COLLSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(collsim PRIVATE collsim_commands)

file(GLOB fit_sources CONFIGURE_DEPENDS fit/*.cpp)
add_executable(collsim-fit ${fit_sources})
target_link_libraries(collsim-fit PRIVATE collsim_command_line nlohmann_json::nlohmann_json)

set_target_properties(collsim collsim-fit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
