# collsim_embed_scenarios(TARGET): builds scenarios/*.yaml into TARGET, so that the program runs from any folder.
function(collsim_embed_scenarios target)
  file(GLOB paths CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/*.yaml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
  list(TRANSFORM paths REPLACE "\\.yaml$" "")
  list(SORT paths)

  set(rows "")
  foreach(path IN LISTS paths)
    cmake_path(GET path FILENAME name)
    file(READ ${path}.yaml text)
    string(APPEND rows "{\"${name}\", R\"yaml(${text})yaml\"},\n")
  endforeach()

  file(CONFIGURE OUTPUT scenario_files.cpp @ONLY CONTENT [[
// Made from scenarios/*.yaml by cmake/embed_scenarios.cmake.
#include "sim/topology/scenario_files.h"

std::span<const collsim::ScenarioFile> collsim::scenario_files() {
  static constexpr ScenarioFile files[] = {
@rows@};
  return files;
}
]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/scenario_files.cpp)
endfunction()
