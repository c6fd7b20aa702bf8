# Each file runs the program as a user would.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(environment COLLSIM=$<TARGET_FILE:collsim> COLLSIM_SANITIZE=${COLLSIM_SANITIZE}
                XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME CommandLine.${name} COMMAND Python3::Interpreter ${script})
  set_tests_properties(CommandLine.${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS tools ENVIRONMENT "${environment}")
endforeach()
