# collsim_layer(NAME [USES targets...] [PRIVATE targets...]): the library collsim_NAME, of every source in this folder.
function(collsim_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(collsim_${name} STATIC ${sources})
  target_include_directories(collsim_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(collsim_${name} PUBLIC ${layer_USES} PRIVATE ${layer_PRIVATE})
  collsim_reuse_headers(collsim_${name} library_headers)
endfunction()

# collsim_tests(NAME targets...): the program NAME_tests, of every source in this folder.
function(collsim_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR})
  # Test code spends its time in the compiler, not in running.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  collsim_reuse_headers(${name}_tests test_headers)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${name})
endfunction()
