collsim_layer(engine USES collsim_cost PRIVATE TBB::tbb)
