collsim_tests(bounds collsim_bounds)
