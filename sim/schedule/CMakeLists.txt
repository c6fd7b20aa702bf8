collsim_layer(schedule USES collsim_core)
