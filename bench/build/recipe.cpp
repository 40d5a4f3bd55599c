#include "bench/build/recipe.hpp"

#include <sstream>

#include "algorithms/cell.hpp"
#include "datasets/base/fail.hpp"

namespace assay {
namespace {

/// nvcc would take a comma to start another item.
std::string for_nvcc(std::string flag) {
  for (size_t at = 0; (at = flag.find(',', at)) != std::string::npos; at += 2) {
    flag.insert(at, "\\");
  }
  return flag;
}

}  // namespace

Recipe::Recipe(const Words& arguments)
    : stem_(arguments.at(0)),
      source_(arguments.at(1)),
      row_(nlohmann::json::parse(arguments.at(2))) {
  for (const std::string& word : std::span(arguments).subspan(3)) {
    const size_t equals = word.find('=');
    settings_[word.substr(0, equals)].push_back(word.substr(equals + 1));
  }
  std::istringstream name(std::filesystem::path(stem_).filename());
  for (std::string* part : {&algo_, &backend_, &impl_, &unit_}) std::getline(name, *part, '.');
  if (!std::getline(name, row_name_)) {
    fail(Exit::usage, "{} does not end in ALGO.BACKEND.IMPL.UNIT.ROW", stem_);
  }
}

nlohmann::ordered_json Recipe::manifest() const {
  // A run takes the project's own compiler before another, whose name ends the row's.
  const bool own_compiler = row_name_ == row_.at("name").get<std::string>();
  return {{"interface", interface_version},
          {"algo", algo_},
          {"backend", backend_},
          {"impl", impl_},
          {"unit", unit_},
          {"flags", row_name_},
          {"row", row_.at("name")},
          {"rank", own_compiler ? row_.value("rank", 0) : 0},
          {"needs", row_.value("needs", "")},
          {"architectures", architectures()}};
}

Words Recipe::compile() const {
  const bool strict = !setting("strict").empty();
  const Words input{"-I.", "-c", source_};
  if (unit_ == "cpp") {
    // g++ 12, which nvcc may need, doubts its own intrinsics.
    const Words warnings{"-Wall",
                         "-Wextra",
                         "-Wno-maybe-uninitialized",
                         "-Wno-unknown-pragmas",
                         "-Wno-unknown-warning-option",
                         "-Werror"};
    return Words{setting("cxx"), "-std=c++20"} + host_flags() + (strict ? warnings : Words{}) +
           each("compile") + input;
  }
  Words command{setting("nvcc"), "-ccbin", setting("cxx"), "-std=c++20", "-x", "cu"};
  for (const std::string& flag : host_flags()) command.push_back("-Xcompiler=" + for_nvcc(flag));
  for (const std::string& flag : each("compile")) command.push_back(for_nvcc(flag));
  // The .cpp unit has given the same source's warnings, without nvcc's many about Eigen.
  if (backend_ != "gpu") return command + Words{"-w"} + input;
  for (const std::string& code : architectures()) {
    command.push_back(
        fmt::format("-gencode=arch=compute{},code={}", code.substr(code.find('_')), code));
  }
  if (strict) command.emplace_back("-Werror=all-warnings");
  return command + split_words(row_.at("flags").get<std::string>()) + input;
}

Words Recipe::link(const std::string& object) const {
  // No row's flags: -ffast-math here would turn on flush-to-zero in the whole process.
  Words command = Words{setting("cxx"),
                        "-std=c++20",
                        "-I.",
                        "-shared",
                        "-fPIC",
                        "-fopenmp",
                        "algorithms/module.cpp",
                        object,
                        "-Wl,--version-script=algorithms/module.map"} +
                  split_words(setting("sanitize")) + each("link");
  if (unit_ == "cpp") return command;
  const std::string libraries = setting("cuda_libraries");
  command = command + Words{"-L" + libraries, "-lcudart_static", "-ldl", "-lrt", "-pthread"};
  if (backend_ != "gpu" || impl_ != "library") return command;
  return command + Words{"-lcublas", "-Wl,-rpath," + libraries};
}

Words Recipe::each(const std::string& name) const {
  const auto found = settings_.find(name);
  return found == settings_.end() ? Words{} : found->second;
}

std::string Recipe::setting(const std::string& name) const {
  const Words values = each(name);
  return values.empty() ? "" : values.back();
}

Words Recipe::architectures() const {
  return backend_ == "gpu" ? split_words(row_.value("architectures", setting("architectures")))
                           : Words{};
}

Words Recipe::host_flags() const {
  // Unaligned, one loop in two places can differ in speed by a third.
  Words flags{"-fPIC", "-fvisibility=hidden", "-ffunction-sections", "-falign-functions=64"};
  if (backend_ == "gpu") return flags;
  flags =
      flags + split_words(row_.at("flags").get<std::string>()) + split_words(setting("sanitize"));
  if (backend_ == "emulated") {
    return flags + Words{"-x", "c++", "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP",
                         "-I" + setting("thrust")};
  }
  return impl_ == "library" ? flags + Words{"-isystem", setting("eigen")} : flags;
}

}  // namespace assay
