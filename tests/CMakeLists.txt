find_package(GTest REQUIRED)
include(GoogleTest)

foreach(folder IN LISTS COLLSIM_LAYERS ITEMS tools)
  add_subdirectory(${folder})
endforeach()

# Two types of one name would link without a word, and then share their inline functions. Here they fail to compile.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sim/*.h ${PROJECT_SOURCE_DIR}/tools/*.h)
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
list(JOIN headers "" includes)
file(CONFIGURE OUTPUT all_headers.cpp CONTENT "@includes@" @ONLY)
add_library(all_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp)
target_link_libraries(all_headers PRIVATE collsim_report collsim_formats)

# So that the linters see it. scripts/check-install builds it as a project of its own.
add_library(library_example OBJECT ${PROJECT_SOURCE_DIR}/examples/library/scaling.cpp)
target_link_libraries(library_example PRIVATE collsim::collsim)
