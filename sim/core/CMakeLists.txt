collsim_layer(core USES fmt::fmt PRIVATE nlohmann_json::nlohmann_json TBB::tbb)
