# Of Ceres only the small solver is used, which is one header.
find_package(Eigen3 REQUIRED NO_MODULE)
find_path(CERES_HEADERS ceres/tiny_solver.h REQUIRED)

collsim_layer(analysis USES collsim_topology collsim_libraries collsim_synthesis collsim_bounds collsim_engine
                        collsim_workload collsim_formats
              PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> nlohmann_json::nlohmann_json spdlog::spdlog)
target_include_directories(collsim_analysis SYSTEM PRIVATE ${CERES_HEADERS})
