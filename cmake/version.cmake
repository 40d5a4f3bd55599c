# Writes OUTPUT, and touches it only when the version or the commit has changed.
execute_process(COMMAND git describe --always --abbrev=12 --dirty --exclude=*
  WORKING_DIRECTORY "${SOURCE}" OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[
#pragma once
namespace assay {
inline constexpr const char* version = "@VERSION@";
inline constexpr const char* commit = "@commit@";
}
]])
