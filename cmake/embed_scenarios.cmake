# collsim_embed_yaml(TARGET FOLDER HEADER NAME): builds FOLDER/*.yaml into TARGET, so that the program runs from any
# folder. HEADER declares the function NAME that lists them.
function(collsim_embed_yaml target folder header function)
  file(GLOB paths CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.yaml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
  list(TRANSFORM paths REPLACE "\\.yaml$" "")
  list(SORT paths)

  set(rows "")
  foreach(path IN LISTS paths)
    cmake_path(GET path FILENAME name)
    file(READ ${path}.yaml text)
    string(APPEND rows "{\"${name}\", R\"yaml(${text})yaml\"},\n")
  endforeach()

  file(CONFIGURE OUTPUT ${function}.cpp @ONLY CONTENT [[
// Made from @folder@/*.yaml by cmake/embed_scenarios.cmake.
#include "@header@"

std::span<const collsim::ScenarioFile> collsim::@function@() {
  static constexpr ScenarioFile files[] = {
@rows@};
  return files;
}
]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
endfunction()
