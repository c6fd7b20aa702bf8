collsim_layer(routing USES collsim_topology PRIVATE Boost::headers fmt::fmt)
