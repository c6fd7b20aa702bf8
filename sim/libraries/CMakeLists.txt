collsim_layer(libraries USES collsim_algorithms collsim_cost PRIVATE Boost::headers fmt::fmt)
