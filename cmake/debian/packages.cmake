# `cpack` makes a Debian package of each component of cmake/install.cmake.
set(CPACK_PACKAGE_CONTACT "collsim maintainers <maintainers@collsim.invalid>" CACHE STRING "Who answers for the .deb")

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL program library)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                                                WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/follow_policy.cmake)
set(CPACK_COLLSIM_DATE ${COLLSIM_DATE})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "simulator of collective communication")

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME collsim)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
    "Says how long a collective, such as an all-reduce, takes on a GPU cluster,
which algorithm is fastest, how far that is from a lower bound, and why.")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libcollsim-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS coinor-libclp-dev libboost-dev libcsv-dev libfmt-dev
       libprotobuf-dev libpugixml-dev libspdlog-dev libtbb-dev libyaml-cpp-dev nlohmann-json3-dev pkgconf zlib1g-dev)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION
    "The headers, static libraries and CMake package with which a C++ program
simulates collectives, such as an all-reduce, on a GPU cluster.")

include(CPack)
