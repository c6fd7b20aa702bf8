collsim_layer(bounds USES collsim_routing collsim_schedule PRIVATE Boost::headers fmt::fmt)
