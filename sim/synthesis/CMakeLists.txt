collsim_layer(synthesis USES collsim_algorithms PRIVATE PkgConfig::CLP)
