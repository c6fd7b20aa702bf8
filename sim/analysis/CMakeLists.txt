collsim_layer(analysis USES collsim_topology collsim_schedule collsim_algorithms PRIVATE collsim_engine TBB::tbb)
