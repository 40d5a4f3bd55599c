#pragma once

#include "algorithms/algorithm.hpp"
#include "datasets/base/error.hpp"

namespace assay {

/// The options of `bench --algo` that every algorithm has.
std::span<const Option> run_options();

/// `bench --algo ...`
Exit run_command(const Settings& settings);

/// `bench sweep --algo ...`, within about `budget` seconds.
Exit sweep_command(const Settings& given, double budget);

struct MatrixOptions {
  std::optional<size_t> rounds;
  bool against_itself = false;
};

/// `bench matrix`
Exit matrix_command(const Settings& given, const MatrixOptions& options);

/// `bench suite NAME`
Exit suite_command(const std::string& name, const Settings& given, bool resume);

/// `bench report PATHS...`, and its options.
Exit report_command(const std::vector<std::string>& paths, const Settings& settings);
std::span<const Option> report_options();

/// `bench compare OLD NEW`, and the options that it has beside those of a run.
Exit compare_command(const std::string& before, const std::string& after, const Settings& settings);
std::span<const Option> compare_options();

/// `bench explain SOURCES...`, and its options.
Exit explain_command(const std::vector<std::string>& sources, const Settings& settings);
std::span<const Option> explain_options();

/// `bench dashboard PATHS... --out OUT`
Exit dashboard_command(const std::vector<std::string>& paths, const std::string& out);

/// `bench doctor`, and its options.
Exit doctor_command(const Settings& settings);
std::span<const Option> doctor_options();

/// `bench list`
Exit list_command(const Settings& settings);

}  // namespace assay
