# The ordinary build replays fuzz/inputs as a test. With COLLSIM_FUZZER, which scripts/fuzz sets, it makes the fuzzer.
option(COLLSIM_FUZZER "Build the fuzzer, with Clang, and put sanitizers into the parsers" OFF)

if(NOT COLLSIM_FUZZER)
  find_package(GTest REQUIRED)
  add_executable(fuzz_tests replay_test.cpp parsers.cpp)
  target_compile_options(fuzz_tests PRIVATE -O0)
  target_compile_definitions(fuzz_tests PRIVATE INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs")
  target_link_libraries(fuzz_tests PRIVATE collsim_analysis GTest::gtest_main)
  add_test(NAME FuzzInputs COMMAND fuzz_tests)
  set_tests_properties(FuzzInputs PROPERTIES TIMEOUT 120)
  return()
endif()

# The layers above and beside the formats have few parsers. To take only those files saves most of the build's time.
set(sim ${PROJECT_SOURCE_DIR}/sim)
file(GLOB variables CONFIGURE_DEPENDS ${sim}/libraries/nccl/environment/*.cpp)
add_executable(fuzzer fuzzer.cpp parsers.cpp ${variables} ${sim}/libraries/hccl/settings.cpp
                      ${sim}/analysis/placement.cpp ${sim}/analysis/sweep/designs.cpp ${sim}/analysis/sweep/inputs.cpp
                      ${sim}/analysis/sweep/journal.cpp)
target_link_libraries(fuzzer PRIVATE collsim_formats nlohmann_json::nlohmann_json spdlog::spdlog)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)

foreach(target fuzzer collsim_core collsim_topology collsim_schedule collsim_workload collsim_formats)
  target_compile_options(${target} PRIVATE -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
                                           -fno-sanitize=vptr,function -fno-sanitize-recover=all)
  target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
endforeach()
