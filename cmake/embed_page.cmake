# collsim_embed_page(TARGET): fetches the packages in page/package-lock.json, bundles page/src, and builds it into TARGET.
find_program(NODE node REQUIRED)
find_program(NPM npm REQUIRED)

function(collsim_embed_page target)
  set(page ${PROJECT_SOURCE_DIR}/page)
  set(installed ${page}/node_modules/.package-lock.json)
  add_custom_command(OUTPUT ${installed} DEPENDS ${page}/package-lock.json WORKING_DIRECTORY ${page}
                     COMMAND ${NPM} ci --include=dev --prefer-offline --loglevel=error
                     COMMENT "Installing the page's packages")

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${page}/src/*)
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_page.cpp)
  add_custom_command(OUTPUT ${embedded} DEPENDS ${installed} ${page}/embed.js ${sources} WORKING_DIRECTORY ${page}
                     COMMAND ${NODE} embed.js ${embedded} COMMENT "Bundling the page")
  target_sources(${target} PRIVATE ${embedded})
endfunction()
