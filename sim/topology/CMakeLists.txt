include(${PROJECT_SOURCE_DIR}/cmake/embed_scenarios.cmake)

collsim_layer(topology USES collsim_core PRIVATE Boost::headers fmt::fmt yaml-cpp)
collsim_embed_yaml(collsim_topology scenarios sim/topology/scenario_files.h scenario_files)
