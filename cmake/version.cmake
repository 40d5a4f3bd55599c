# Writes OUTPUT, and touches it only when the version or the commit has changed.
execute_process(COMMAND git describe --always --abbrev=12 --dirty --exclude=*
  WORKING_DIRECTORY "${SOURCE}" OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()
configure_file("${SOURCE}/cmake/version.hpp.in" "${OUTPUT}" @ONLY)
