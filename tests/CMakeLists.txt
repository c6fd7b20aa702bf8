find_package(GTest REQUIRED)
include(GoogleTest)

foreach(folder IN LISTS COLLSIM_LAYERS ITEMS tools)
  add_subdirectory(${folder})
endforeach()
