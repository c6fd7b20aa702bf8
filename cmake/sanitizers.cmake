# The builds of scripts/sanitize. They are made for Clang, and to compile fast.
set(COLLSIM_SANITIZE "" CACHE STRING "address (which includes undefined behaviour), thread, or nothing")

# collsim_reuse_headers(TARGET library_headers|test_headers): under a sanitizer, TARGET starts from those precompiled
# headers. The ordinary build does without, as they would hide a missing include, and ccache can't keep them.
function(collsim_reuse_headers target source)
  if(COLLSIM_SANITIZE)
    target_precompile_headers(${target} REUSE_FROM ${source})
  endif()
endfunction()

if(NOT COLLSIM_SANITIZE)
  return()
elseif(COLLSIM_SANITIZE STREQUAL address)
  # The checks left out guard every use of every pointer, which is slow to compile. A null one crashes anyway.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=null,alignment,object-size,vptr,function)
elseif(COLLSIM_SANITIZE STREQUAL thread)
  set(sanitizers -fsanitize=thread)
  add_compile_definitions(COLLSIM_PLAIN_THREADS)
else()
  message(FATAL_ERROR "COLLSIM_SANITIZE is '${COLLSIM_SANITIZE}'; choose one of: address, thread")
endif()

# With no NDEBUG, the asserts of Boost, Eigen and the rest stay in.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only")
add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers})

find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
set(common <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional> <set> <span>
           <string> <unordered_map> <vector> <fmt/format.h>)
file(CONFIGURE OUTPUT empty_main.cpp CONTENT "int main() {}")

add_library(library_headers OBJECT ${PROJECT_BINARY_DIR}/empty_main.cpp)
target_precompile_headers(library_headers PRIVATE ${common})
target_link_libraries(library_headers PRIVATE fmt::fmt)

add_executable(test_headers ${PROJECT_BINARY_DIR}/empty_main.cpp)
target_precompile_headers(test_headers PRIVATE ${common} <gmock/gmock.h>)
target_compile_options(test_headers PRIVATE -O0)
target_link_libraries(test_headers PRIVATE fmt::fmt GTest::gmock)
