# A project of its own, on an installed collsim. See docs/installing.md.
cmake_minimum_required(VERSION 3.25)
project(scaling LANGUAGES CXX)

find_package(collsim 0.1 REQUIRED)

add_executable(scaling scaling.cpp)
target_link_libraries(scaling PRIVATE collsim::collsim)
