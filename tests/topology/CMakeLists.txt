collsim_tests(topology collsim_topology fmt::fmt)
