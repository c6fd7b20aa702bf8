collsim_layer(core USES fmt::fmt PRIVATE TBB::tbb)
