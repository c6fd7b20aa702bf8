collsim_layer(engine USES collsim_cost)
