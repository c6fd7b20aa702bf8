# The package `collsim`: Python in collsim/, over the extension module _core.
if(NOT SKBUILD AND EXISTS /usr/bin/python3)
  # The system's pandas and networkx belong to the system's Python, which need not be the first on PATH.
  set(Python_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python that the module is built for")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
Python_add_library(collsim_python MODULE WITH_SOABI ${sources})
target_link_libraries(collsim_python PRIVATE collsim_commands pybind11::headers)
set_source_files_properties(module.cpp PROPERTIES COMPILE_DEFINITIONS COLLSIM_VERSION="${PROJECT_VERSION}")
set_target_properties(collsim_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY collsim)

if(SKBUILD)
  install(TARGETS collsim_python DESTINATION collsim COMPONENT python)
  install(TARGETS collsim DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  return()
endif()

# With this build folder on PYTHONPATH, `import collsim` works with no install.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} collsim/*.py collsim/*.pyi collsim/py.typed)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/collsim)
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${CMAKE_CURRENT_BINARY_DIR}/${file} SYMBOLIC)
endforeach()

if(COLLSIM_TESTS)
  file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/python/test_*.py)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME Python.${name} COMMAND Python::Interpreter ${script})
    set_tests_properties(Python.${name} PROPERTIES ENVIRONMENT_MODIFICATION
                         "PYTHONPATH=set:${CMAKE_CURRENT_BINARY_DIR};PATH=path_list_prepend:${PROJECT_BINARY_DIR}")
  endforeach()
endif()
