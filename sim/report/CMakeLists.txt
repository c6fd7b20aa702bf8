collsim_layer(report USES collsim_analysis collsim_algorithms collsim_topology PRIVATE nlohmann_json::nlohmann_json)

include(${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake)
collsim_embed_page(collsim_report)
