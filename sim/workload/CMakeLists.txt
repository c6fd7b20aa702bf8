collsim_layer(workload USES collsim_schedule collsim_topology PRIVATE spdlog::spdlog)
collsim_embed_yaml(collsim_workload workloads sim/workload/workload_files.h workload_files)
