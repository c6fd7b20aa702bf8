collsim_tests(report collsim_report)
