collsim_layer(core USES fmt::fmt)
