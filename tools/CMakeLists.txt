file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(collsim ${sources})
set_target_properties(collsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS COLLSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(collsim PRIVATE collsim_report collsim_analysis collsim_formats Boost::program_options
                                      spdlog::spdlog)
