find_library(SIMGRID_LIBRARY simgrid REQUIRED)

add_executable(simgrid_workloads simgrid/main.cpp)
target_link_libraries(simgrid_workloads PRIVATE ${SIMGRID_LIBRARY} Boost::program_options fmt::fmt)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME AgreementWithSimGrid COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_agreement.py)
set_tests_properties(AgreementWithSimGrid PROPERTIES ENVIRONMENT COLLSIM_BUILD=${PROJECT_BINARY_DIR})
