#include "bench/report/result_file.hpp"

#include <fmt/chrono.h>

#include <ctime>
#include <nlohmann/json.hpp>

#include "version.hpp"

namespace assay {

Json make_result_file(const Json& machine, const std::vector<std::string>& notes,
                      const Json& rows) {
  return {{"schema", result_schema},
          {"date", fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)))},
          {"commit", commit},
          {"machine", machine},
          {"notes", notes},
          {"results", rows}};
}

std::string to_text(const Json& file) {
  return file.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace assay
