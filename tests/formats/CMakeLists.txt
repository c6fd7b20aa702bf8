collsim_tests(formats collsim_formats)
set_source_files_properties(stored_files_test.cpp PROPERTIES COMPILE_DEFINITIONS STORED="${PROJECT_SOURCE_DIR}/tests/stored/")
