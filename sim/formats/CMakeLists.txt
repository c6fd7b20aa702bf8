find_library(CSV_LIBRARY csv REQUIRED)

collsim_layer(formats USES collsim_routing collsim_schedule collsim_topology
              PRIVATE Boost::headers ${CSV_LIBRARY} nlohmann_json::nlohmann_json pugixml::pugixml spdlog::spdlog)
