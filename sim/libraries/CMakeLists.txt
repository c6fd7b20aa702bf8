collsim_layer(libraries USES collsim_algorithms PRIVATE collsim_cost Boost::headers fmt::fmt)
