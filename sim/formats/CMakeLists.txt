find_library(CSV_LIBRARY csv REQUIRED)
find_package(Protobuf REQUIRED)
find_package(ZLIB REQUIRED)

# Generated code is a library of its own, whose header counts as the system's: we neither lint it nor heed its warnings.
protobuf_generate_cpp(chakra_source chakra_header traces/chakra.proto)
add_library(chakra_messages STATIC ${chakra_source})
target_include_directories(chakra_messages SYSTEM PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
target_compile_options(chakra_messages PRIVATE -w)
target_link_libraries(chakra_messages PUBLIC protobuf::libprotobuf-lite)

collsim_layer(formats USES collsim_routing collsim_libraries collsim_workload
              PRIVATE Boost::headers ${CSV_LIBRARY} nlohmann_json::nlohmann_json pugixml::pugixml spdlog::spdlog
                      chakra_messages ZLIB::ZLIB)
