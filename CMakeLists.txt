cmake_minimum_required(VERSION 3.25)
project(collsim VERSION 0.1.0 DESCRIPTION "A simulator of collective communication" LANGUAGES CXX)

option(COLLSIM_TESTS "Build the tests and benchmarks" OFF)
option(COLLSIM_PYTHON "Build the Python module" ${COLLSIM_TESTS})
option(COLLSIM_WARNINGS_AS_ERRORS "Stop at any compiler warning" ${COLLSIM_TESTS})

include(cmake/toolchain.cmake)
include(cmake/sanitizers.cmake)
include(cmake/layers.cmake)

find_package(Boost REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(pugixml REQUIRED)
find_package(spdlog REQUIRED)
find_package(TBB REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(CLP REQUIRED IMPORTED_TARGET clp)

# Lowest layer first. A layer links only those before it.
set(COLLSIM_LAYERS core topology routing schedule cost engine algorithms bounds libraries synthesis workload
                   formats analysis report)
foreach(layer IN LISTS COLLSIM_LAYERS)
  add_subdirectory(sim/${layer})
endforeach()

add_library(collsim_library INTERFACE)
add_library(collsim::collsim ALIAS collsim_library)
set_target_properties(collsim_library PROPERTIES EXPORT_NAME collsim)
target_link_libraries(collsim_library INTERFACE collsim_report)
target_compile_features(collsim_library INTERFACE cxx_std_20)

add_subdirectory(tools)
add_subdirectory(tools/fit_steps)

# A wheel holds only what python/ installs.
if(NOT SKBUILD)
  file(STRINGS CHANGELOG.md heading REGEX "^## ${PROJECT_VERSION} ")
  if(NOT heading MATCHES "\\((....-..-..)\\)")
    message(FATAL_ERROR "CHANGELOG.md lacks the heading '## ${PROJECT_VERSION} (YYYY-MM-DD)'")
  endif()
  set(COLLSIM_DATE ${CMAKE_MATCH_1})
  add_subdirectory(tools/manual)
  include(cmake/install.cmake)
  include(cmake/debian/packages.cmake)
endif()

if(COLLSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
  add_subdirectory(fuzz)
endif()
if(COLLSIM_PYTHON)
  add_subdirectory(python)
endif()
