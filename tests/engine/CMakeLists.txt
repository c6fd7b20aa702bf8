collsim_tests(engine collsim_engine)
