collsim_tests(cost collsim_cost)
