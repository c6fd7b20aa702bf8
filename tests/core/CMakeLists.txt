collsim_tests(core collsim_core)
