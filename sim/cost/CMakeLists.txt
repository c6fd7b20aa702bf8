collsim_layer(cost USES collsim_routing collsim_schedule)
