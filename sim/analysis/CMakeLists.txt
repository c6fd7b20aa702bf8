collsim_layer(analysis USES collsim_topology collsim_libraries collsim_bounds collsim_engine PRIVATE spdlog::spdlog TBB::tbb)
