collsim_tests(report collsim_report)

# The pages, in a browser.
find_program(CHROMIUM NAMES chromium chromium-browser google-chrome)
add_test(NAME Pages.InABrowser COMMAND ${NPM} run --silent test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/page)
set_tests_properties(Pages.InABrowser PROPERTIES ENVIRONMENT "COLLSIM=$<TARGET_FILE:collsim>;CHROMIUM=${CHROMIUM}")
