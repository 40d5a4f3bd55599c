#include "bench/explain/code.hpp"

#include <fmt/ranges.h>
#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include "bench/explain/build.hpp"
#include "bench/toolchain/machine_code.hpp"
#include "bench/toolchain/process.hpp"
#include "bench/toolchain/steps.hpp"
#include "bench/toolchain/symbols.hpp"
#include "datasets/text/fields.hpp"

namespace assay::explain {
namespace {

using Names = std::set<std::string>;

/// What the host's preprocessor saw.
struct View {
  Macros macros;
  Words files;  ///< Sources and headers, as it opened them.
};

View view_of(const Program& program) {
  View view;
  const Words environment = Workshop::tool_environment(program);
  for (const std::string& source : program.build.sources) {
    const Steps steps = steps_of(compile_command(program.build, source), environment);
    view.macros.merge(macros_of(steps, environment));
    Words command = without_output(steps.host_preprocess) + Words{"-M", "-w"};
    std::erase(command, "-c");
    view.files = view.files + split_words(run_tool(command, environment).output);
  }
  return view;
}

bool is_toolchains_own(std::string_view path) {
  return std::ranges::any_of(std::array{"/c++/", "/bits/", "/sys/", "/lib/gcc/", "/lib/clang/"},
                             [&](auto part) { return path.contains(part); }) ||
         std::filesystem::path(path).parent_path() == "/usr/include";
}

struct MacroTest {
  std::string place;  ///< FILE:LINE.
  std::string macro;
};

/// In each file that both sides read, the first test of which compiler is reading it.
std::vector<MacroTest> compiler_tests(const View& slow, const View& fast) {
  Words macros{"__CUDACC__", "__NVCC__", "__CUDA__", "__clang__", "__INTEL_LLVM_COMPILER"};
  std::erase_if(macros, [&](const std::string& name) {
    return slow.macros.contains(name) == fast.macros.contains(name);
  });
  Names shared(fast.files.begin(), fast.files.end());
  std::vector<MacroTest> tests;
  for (const std::string& path : slow.files) {
    if (shared.erase(path) == 0 || is_toolchains_own(path)) continue;
    std::ifstream file(path);
    std::string line;
    for (int number = 1; std::getline(file, line); ++number) {
      const auto macro = std::ranges::find_if(
          macros, [&](const std::string& name) { return line.contains(name); });
      if (macro == macros.end() || !trimmed(line).starts_with('#')) continue;
      tests.push_back({fmt::format("{}:{}", path, number), *macro});
      break;
    }
  }
  return tests;
}

/// By function, the C functions that it calls.
std::map<std::string, Names> calls_in(const Program& program) {
  constexpr std::string_view heading = "RELOCATION RECORDS FOR [.text.";
  std::map<std::string, Names> calls;
  std::istringstream lines(run_tool(Words{"objdump", "-r"} + program.objects, {"LC_ALL=C"}).output);
  std::string caller;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(heading)) {
      const size_t start = line.rfind('.', line.find("._Z")) + 1;
      caller = short_name(stable_name(line.substr(start, line.rfind(']') - start)));
    } else if (const Words words = split_words(line);
               words.size() == 3 && words[1].ends_with("PLT32") && !words[2].starts_with('_')) {
      calls[caller].insert(words[2].substr(0, words[2].find_first_of("+-")));
    }
  }
  return calls;
}

/// An unqualified call finds CUDA's overloads in a .cu file, and only C's in a .cpp file.
std::vector<Lead> overload_leads(const Program& slow, const Program& fast) {
  auto theirs = calls_in(fast);
  std::vector<Lead> leads;
  Names told;
  for (const auto& [caller, callees] : calls_in(slow)) {
    for (const std::string& callee : callees) {
      if (theirs[caller].contains(callee) || !told.insert(callee).second) continue;
      const std::string start = fmt::format("an overload resolves otherwise: {} calls {} in {}",
                                            caller, callee, slow.name);
      if (theirs[caller].contains(callee + 'f')) {
        leads.push_back({{.symbol = callee,
                          .text = fmt::format("{}, in double precision, and {}f in {}", start,
                                              callee, fast.name),
                          .fix = fmt::format("write std::{0} or {0}f", callee)},
                         "-include math.h"});
      } else if (callee.starts_with("fmin") || callee.starts_with("fmax")) {
        leads.push_back({{.symbol = callee,
                          .text = fmt::format("{}, where {} needs no call", start, fast.name),
                          .fix = fmt::format("write std::{}", callee.substr(1, 3))}});
      }
    }
  }
  return leads;
}

std::optional<Lead> eigen_lead(const Program& slow, const std::array<View, 2>& views,
                               const std::vector<MacroTest>& tests) {
  const char* macro = "EIGEN_VECTORIZE";
  const auto test = std::ranges::find_if(
      tests, [](const MacroTest& one) { return one.place.contains("Eigen/"); });
  if (views[0].macros.contains(macro) || !views[1].macros.contains(macro) || test == tests.end()) {
    return std::nullopt;
  }
  return Lead{
      {.symbol = macro,
       .text = fmt::format("Eigen tests {} ({}) and turns its vector instructions off in {}",
                           test->macro, test->place, slow.name),
       .fix = "if kernels use Eigen, move its host code to a .cpp file"},
      "-DEIGEN_NO_CUDA"};
}

std::string first_few(const Words& names) {
  constexpr size_t few = 3;
  return fmt::format("{}{}", fmt::join(std::span(names).first(std::min(few, names.size())), ", "),
                     names.size() > few ? fmt::format(" and {} more", names.size() - few) : "");
}

std::string compiler_of(const Program& program, View& view) {
  const std::string_view name = file_name(program.build.program);
  return fmt::format("{} ({}{})", name, program.build.dialect == Dialect::nvcc ? "host " : "",
                     fmt::join(split_words(view.macros["__VERSION__"]), " "));
}

/// Its host functions, and one entry for its kernels. Nothing if its objects show no function.
std::optional<Functions> code_of(const Program& program) {
  Functions code;
  const auto add = [&](const Functions& part) {
    for (const auto& [name, function] : part) {
      code[name].hash += function.hash;
      code[name].bytes += function.bytes;
    }
  };
  try {
    for (const std::string& object : program.objects) add(functions_in(object));
  } catch (const Error&) {
    return std::nullopt;  // As for clang's bitcode.
  }
  if (code.empty()) return std::nullopt;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(program.folder)) {
    if (file.extension() == ".ptx") add(ptx_in(file));
  }
  return code;
}

}  // namespace

bool have_same_code(const Program& a, const Program& b) {
  const auto code = code_of(a);
  return code && code == code_of(b);
}

bool has_kernels(const Program& program) {
  return std::ranges::any_of(std::filesystem::directory_iterator(program.folder), [](auto& file) {
    return file.path().extension() == ".ptx" && !ptx_in(file.path()).empty();
  });
}

std::vector<Lead> leads_in_code(const Program& slow, const Program& fast) {
  const auto slow_code = code_of(slow);
  const auto fast_code = code_of(fast);
  const bool known = slow_code && fast_code;
  const Words functions =
      slow_code && fast_code ? differing_functions(*slow_code, *fast_code) : Words{};
  std::array views{view_of(slow), view_of(fast)};
  const std::vector<MacroTest> tests = compiler_tests(views[0], views[1]);
  // A test may change only data, which leaves the functions alike.
  if (known && functions.empty() && tests.empty()) return {};
  std::vector<Lead> leads = known ? overload_leads(slow, fast) : std::vector<Lead>();
  if (const auto lead = eigen_lead(slow, views, tests)) leads.insert(leads.begin(), *lead);
  std::string differs =
      known ? "no function's machine code differs" : "the objects hold no machine code to compare";
  Cause last{.symbol =
                 tests.empty() ? std::string(file_name(slow.build.program)) : tests.front().macro};
  if (!functions.empty()) {
    differs = "the machine code differs in " + first_few(functions);
    last.symbol = functions.front();
  }
  const std::string builders =
      fmt::format("{} is built by {} and {} by {}", slow.name, compiler_of(slow, views[0]),
                  fast.name, compiler_of(fast, views[1]));
  if (!tests.empty()) {
    if (views[0].macros["__VERSION__"] != views[1].macros["__VERSION__"]) {
      last.symbol = tests.front().macro;  // Two compilers make any function differ.
      differs = fmt::format("{}, which may matter too; {}", builders, differs);
    }
    Words places;
    for (const MacroTest& test : tests) places.push_back(test.place);
    last.text = fmt::format("only one side defines {}, which is tested at {}; {}",
                            tests.front().macro, first_few(places), differs);
    last.fix = "give both compilers the faster branch of that test";
  } else {
    const bool one_source = slow.build.sources == fast.build.sources;
    last.text = fmt::format("{}{}; {}", builders, one_source ? "" : ", from other files", differs);
    last.fix = fmt::format("build as {} does", fast.name);
  }
  leads.push_back({last});
  return leads;
}

}  // namespace assay::explain
