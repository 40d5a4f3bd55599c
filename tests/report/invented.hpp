// Result files with invented times.
#pragma once

#include "bench/report/result_file.hpp"
#include "tests/support/support.hpp"

namespace assay::test {

/// Seven samples within 1% of `seconds`.
inline Json invented_timing(double seconds) {
  Json samples = Json::array();
  for (int i = -3; i <= 3; ++i) samples.push_back(seconds * (1 + (i / 300.0)));
  return {{"median", seconds}, {"samples", samples}};
}

/// `transfers` are the upload's seconds.
inline Json invented_row(const std::string& backend, int n, double compute, double transfers = 0) {
  Json row{
      {"algo", "kmeans"},
      {"backend", backend},
      {"impl", "tuned"},
      {"threads", 16},
      {"cell",
       {{"unit", "cpp"}, {"flags", "O3"}, {"command", "c++ -O3 -c x.cpp"}, {"code_hash", "aa"}}},
      {"workload",
       {{"source", "blobs"},
        {"n", n},
        {"dtype", "f32"},
        {"iterations", 20},
        {"data_hash", std::to_string(n)}}},
      {"status", "exact"},
      {"verified", true},
      {"seconds",
       {{"upload", invented_timing(transfers)},
        {"compute", invented_timing(compute)},
        {"download", invented_timing(0)},
        {"total", invented_timing(compute + transfers)}}}};
  if (backend == "gpu") row["device"] = "Some card";
  return row;
}

inline Json failed(Json row, const std::string& reason) {
  row.update({{"status", "failed"}, {"verified", false}, {"reason", reason}});
  row.erase("seconds");
  return row;
}

inline Json invented_file(const std::vector<Json>& rows) {
  return make_result_file({{"cpu", "Some processor"}, {"cpus", 16}, {"id", "0123"}}, {}, rows);
}

}  // namespace assay::test
