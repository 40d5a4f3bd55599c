#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "bench/doctor/checks.hpp"
#include "bench/doctor/probe.hpp"
#include "bench/logs/symptoms.hpp"
#include "datasets/base/read_file.hpp"

namespace assay::doctor {
namespace {

namespace fs = std::filesystem;

/// A piece of a CUDA installation.
struct Part {
  std::string topic;
  std::string path;
  std::string chosen_by;  ///< What makes a build take it.
  int major = 0;
  int minor = -1;  ///< Below 0 if unknown.

  [[nodiscard]] std::string version() const {
    return minor < 0 ? std::to_string(major) : fmt::format("{}.{}", major, minor);
  }
  [[nodiscard]] bool matches(const Part& other) const {
    return major == other.major && (minor < 0 || other.minor < 0 || minor == other.minor);
  }
  /// From text that starts as "12.4" or "13" does.
  Part& read_version(const std::string& text) {
    char dot = 0;
    std::istringstream(text) >> major >> dot >> minor;
    return *this;
  }
  /// From a number such as 12040.
  Part& set_version(int number) {
    major = number / 1000;
    minor = number % 1000 / 10;
    return *this;
  }
};

/// The folders of the toolkits that variables name, each with its variable.
std::vector<std::pair<std::string, fs::path>> named_toolkits() {
  std::vector<std::pair<std::string, fs::path>> homes;
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"}) {
    if (const std::string home = variable(name); !home.empty()) homes.emplace_back(name, home);
  }
  return homes;
}

std::optional<Part> find_nvcc(Findings& findings) {
  const Words chosen = split_words(variable("CUDACXX"));
  auto path = find_program(chosen.empty() ? "nvcc" : chosen[0]);
  if (!path && !chosen.empty()) {
    findings.push_back({"nvcc", Level::fault, "CUDACXX names no program: " + chosen[0],
                        "unset CUDACXX, or set it to the path of nvcc"});
    return std::nullopt;
  }
  auto homes = named_toolkits();
  homes.emplace_back("", "/usr/local/cuda");
  homes.emplace_back("", "/opt/cuda");
  for (auto home = homes.begin(); !path && home != homes.end(); ++home) {
    path = find_program(home->second / "bin/nvcc");
    if (!path) continue;
    findings.push_back({"nvcc", Level::warning, "nvcc is not on PATH, though it is at " + *path,
                        fmt::format("export PATH={}:$PATH", (home->second / "bin").string())});
  }
  if (!path) {
    findings.push_back({"nvcc", Level::note, "nvcc is not on PATH, so builds are CPU-only",
                        "for GPU code, install the CUDA toolkit and add its bin folder to PATH"});
    return std::nullopt;
  }
  return Part{"nvcc", *path, chosen.empty() ? "PATH" : "CUDACXX"}.read_version(
      rest_of_line(probe({*path, "--version"}).output, "release "));
}

void add_headers(const fs::path& header, const std::string& chosen_by, std::vector<Part>& parts) {
  int number = 0;
  std::istringstream(rest_of_line(read_file(header), "#define CUDART_VERSION")) >> number;
  if (number == 0) return;
  parts.push_back(
      Part{"headers", fs::canonical(header).parent_path(), chosen_by}.set_version(number));
}

/// Adds the CUDA runtime in `folder`; false if there is none.
bool add_runtime(const fs::path& folder, const std::string& chosen_by, std::vector<Part>& parts) {
  constexpr std::string_view stem = "libcudart.so.";
  std::string fullest;
  std::error_code error;
  for (const fs::path& file : fs::directory_iterator(folder, error)) {
    const std::string name = file.filename();
    if (name.starts_with(stem) && name.size() > fullest.size()) fullest = name;
  }
  if (fullest.empty()) return false;
  parts.push_back(Part{"runtime", fs::canonical(folder) / fullest, chosen_by}.read_version(
      fullest.substr(stem.size())));
  return true;
}

/// nvcc's own headers and runtime, and those that the environment gives other tools.
std::vector<Part> parts_beside(const Part& nvcc) {
  constexpr const char* header = "cuda_runtime_api.h";
  std::vector<Part> parts{nvcc};
  auto homes = named_toolkits();
  homes.emplace(homes.begin(), "the toolkit of nvcc",
                fs::canonical(nvcc.path).parent_path().parent_path());
  for (const auto& [name, home] : homes) {
    for (const char* target : {"", "targets/x86_64-linux"}) {
      add_headers(home / target / "include" / header, name, parts);
      for (const char* lib : {"lib64", "lib", "lib/x86_64-linux-gnu"})
        add_runtime(home / target / lib, name, parts);
    }
  }
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    for (const fs::path folder : search_path(variable(name)))
      add_headers(folder / header, name, parts);
  }
  for (const char* name : {"LIBRARY_PATH", "LD_LIBRARY_PATH"}) {
    for (const std::string& folder : search_path(variable(name))) {
      if (add_runtime(folder, name, parts)) break;
    }
  }
  return parts;
}

bool is_32_bit(const std::string& library) {
  std::array<char, EI_NIDENT> start{};
  std::ifstream(library, std::ios::binary).read(start.data(), start.size());
  return start[EI_CLASS] == ELFCLASS32;
}

/// The part with whose version most kinds of part agree; in a tie, nvcc.
const Part& usual_part(const std::vector<Part>& parts) {
  // What the environment chooses hides the toolkit's own, so the last of each kind counts.
  std::map<std::string, const Part*> chosen;
  for (const Part& part : parts) chosen[part.topic] = &part;
  return *std::ranges::max_element(parts, {}, [&](const Part& part) {
    return std::ranges::count_if(chosen,
                                 [&](const auto& one) { return one.second->matches(part); });
  });
}

void judge_parts(const std::vector<Part>& parts, Findings& findings) {
  const Part& usual = usual_part(parts);
  std::set<std::string> told;
  for (const Part& part : parts) {
    const bool hidden = !usual.matches(parts[0]) && part.chosen_by.starts_with("the toolkit");
    if (hidden || !told.insert(part.path).second) continue;
    const std::string text = fmt::format("CUDA {} at {}", part.version(), part.path);
    if (!part.matches(usual)) {
      findings.push_back(
          {part.topic, Level::fault,
           fmt::format("{} is the odd one: {} is of CUDA {}", text, usual.path, usual.version()),
           fmt::format("make {} lead to the {} of CUDA {}", part.chosen_by, part.topic,
                       usual.version())});
    } else if (part.topic == "runtime" && is_32_bit(part.path)) {
      findings.push_back({part.topic, Level::fault, text + " is 32-bit, and nvcc makes 64-bit code",
                          fmt::format("make {} lead to the toolkit's lib64", part.chosen_by)});
    } else {
      findings.push_back({part.topic, Level::ok, text});
    }
  }
}

Finding judge_pairing(const Part& nvcc, const std::string& host_compiler) {
  const char* topic = "nvcc's host";
  std::string host = variable("CUDAHOSTCXX");
  if (host.empty()) host = variable("NVCC_CCBIN");
  const bool named = !host.empty();
  if (!named) host = host_compiler;
  const Words choice = host.empty() ? Words{} : Words{"-ccbin", host};
  if (host.empty()) host = "gcc";
  const Ending built = probe(Words{nvcc.path, "-c", "probe.cu"} + choice);
  if (built.fault.empty()) return {topic, Level::ok, "nvcc accepts " + host};
  if (!named && probe({nvcc.path, "-c", "probe.cu"}).fault.empty()) {
    return {topic, Level::note,
            fmt::format("nvcc refuses {}, and takes a compiler of its own for .cu files", host),
            "to compare .cpp with .cu, build both with that one; `nvcc --dryrun` names it"};
  }
  const auto known = explain::symptom_in(built.output);
  return {topic, Level::fault,
          fmt::format("{} ({}): {}", known ? known->text : "nvcc fails with its host compiler",
                      host, complaint_of(built)),
          known ? known->fix : "set CUDAHOSTCXX to a g++ that this toolkit supports"};
}

Finding judge_driver(const Driver& driver, const std::optional<Part>& nvcc) {
  if (driver.path.empty()) {
    return {"driver", Level::note, "there is no NVIDIA driver, so nothing runs on a GPU",
            "on a machine with a card, install NVIDIA's driver"};
  }
  if (driver.status == stub_driver) {
    return {"driver", Level::fault,
            driver.path + " is the toolkit's stub, which is only for linking",
            "take its folder out of LD_LIBRARY_PATH"};
  }
  const Part own = Part{"driver", driver.path, ""}.set_version(driver.version);
  const std::string text = fmt::format("for CUDA up to {} at {}", own.version(), own.path);
  if (!nvcc || std::tie(own.major, own.minor) >= std::tie(nvcc->major, nvcc->minor)) {
    return {"driver", Level::ok, text};
  }
  const bool runs = own.major == nvcc->major;
  return {"driver", runs ? Level::warning : Level::fault,
          fmt::format("{} is the odd one: it cannot {} of CUDA {}", text,
                      runs ? "compile the PTX" : "run the programs", nvcc->version()),
          fmt::format("update the driver, or build with CUDA {}", own.version())};
}

}  // namespace

void check_toolkit(const std::string& host_compiler, const Driver& driver, Findings& findings) {
  const auto nvcc = find_nvcc(findings);
  if (nvcc) {
    judge_parts(parts_beside(*nvcc), findings);
    findings.push_back(judge_pairing(*nvcc, host_compiler));
  }
  findings.push_back(judge_driver(driver, nvcc));
}

}  // namespace assay::doctor
