find_library(CSV_LIBRARY csv REQUIRED)

collsim_layer(formats USES collsim_schedule collsim_topology PRIVATE ${CSV_LIBRARY} spdlog::spdlog)
