# CPack runs this on the staged files, to give them the places and forms that Debian's policy asks for.
cmake_minimum_required(VERSION 3.25)

function(compress)
  execute_process(COMMAND gzip -9 --no-name --force ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(READ ${CMAKE_CURRENT_LIST_DIR}/../../NOTICE notice)
execute_process(COMMAND date --utc --rfc-email --date=${CPACK_COLLSIM_DATE} OUTPUT_VARIABLE date
                COMMAND_ERROR_IS_FATAL ANY)

function(add_copyright_and_changelog component package)
  set(docs ${CPACK_TEMPORARY_DIRECTORY}/${component}/usr/share/doc/${package})
  file(WRITE ${docs}/copyright "${notice}\nOn Debian, the Apache License is in /usr/share/common-licenses/Apache-2.0.\n")
  file(WRITE ${docs}/changelog "collsim (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
                               "  * Release ${CPACK_PACKAGE_VERSION}. See CHANGELOG.md in the package collsim.\n\n"
                               " -- ${CPACK_PACKAGE_CONTACT}  ${date}")
  compress(${docs}/changelog)
  file(CHMOD ${docs}/copyright ${docs}/changelog.gz PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
endfunction()

add_copyright_and_changelog(program collsim)
add_copyright_and_changelog(library libcollsim-dev)

set(share ${CPACK_TEMPORARY_DIRECTORY}/program/usr/share)
file(GLOB pages ${share}/man/man1/*.1)
compress(${pages})
file(REMOVE ${share}/doc/collsim/LICENSE)
# Debian's zsh looks in site-functions only under /usr/local.
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
