// build-cell STEM SOURCE ROW [NAME=VALUE...], run from the root of the sources or the kit.
//
// STEM is a path that ends in ALGO.BACKEND.IMPL.UNIT.ROW, and ROW that row of the flag matrix as
// JSON. It writes the module STEM.so, its manifest STEM.json, the hashes of its functions
// STEM.functions, and its headers for make, STEM.d. The settings are the tools and folders `cxx`,
// `nvcc`, `cuda_libraries`, `eigen` and `thrust`; the usual `architectures`; the flags to
// `sanitize` with; and `strict`, for warnings as errors. Each `compile` and `link` adds one word to
// that command.
#include "bench/build/recipe.hpp"
#include "bench/toolchain/functions_file.hpp"
#include "bench/toolchain/process.hpp"
#include "bench/toolchain/scratch_folder.hpp"
#include "bench/toolchain/steps.hpp"
#include "datasets/base/atomic_file.hpp"
#include "datasets/base/read_file.hpp"

namespace assay {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

Json seen_in(const Macros& macros) {
  std::string instructions = "sse2";
  for (const auto& [macro, name] :
       {std::pair{"__AVX2__", "avx2"}, {"__AVX512F__", "avx512"}, {"__AMX_TILE__", "amx"}}) {
    if (macros.contains(macro)) instructions = name;
  }
  Json seen{{"compiler", Json::parse(macros.at("__VERSION__"))},
            {"optimised", macros.contains("__OPTIMIZE__")},
            {"ndebug", macros.contains("NDEBUG")},
            {"openmp", macros.contains("_OPENMP")},
            {"fast_math", macros.contains("__FAST_MATH__")},
            {"instructions", instructions}};
  if (macros.contains("EIGEN_WORLD_VERSION"))
    seen["eigen_simd"] = macros.contains("EIGEN_VECTORIZE");
  return seen;
}

/// Those of the object, and of the device code that nvcc kept beside it.
Functions functions_built(const fs::path& object) {
  Functions all = functions_in(object);
  for (const fs::path& file : fs::directory_iterator(object.parent_path())) {
    if (file.extension() != ".cubin" && file.extension() != ".ptx") continue;
    for (const auto& [name, code] :
         file.extension() == ".ptx" ? ptx_in(file) : functions_in(file)) {
      all[fmt::format("{} [{}]", name, file.filename().string())] = code;
    }
  }
  return all;
}

/// The compiler's rule, with absolute paths.
std::string make_rule(const std::string& target, const std::string& headers) {
  const auto escaped = [](const std::string& path) {
    std::string text;
    for (const char c : fs::absolute(path).lexically_normal().string()) {
      text += c == ' ' ? "\\ " : std::string(1, c);
    }
    return text;
  };
  std::string rule = escaped(target) + ":";
  for (const std::string& path : split_words(headers.substr(headers.find(':') + 1))) {
    if (path != "\n") rule += " " + escaped(path);
  }
  return rule + "\n";
}

void save(const std::string& path, std::string_view text) {
  AtomicFile file(path);
  file.write(text);
  file.commit();
}

void build(const Recipe& recipe) {
  const ScratchFolder scratch;
  const std::string object = scratch.path("cell.o");
  const std::string module = recipe.stem() + ".so";
  const Words compile = recipe.compile();
  const Words keep =
      is_nvcc(compile[0]) ? Words{"--keep", "--keep-dir", scratch.folder()} : Words{};
  const Ending compiled = run_tool(
      compile + keep + Words{"-MD", "-MF", scratch.path("headers"), "-MT", "cell", "-o", object});
  fmt::print(stderr, "{}", compiled.output);

  const Functions functions = functions_built(object);
  const std::string command = join_words(compile);
  const std::string hash = code_hash(functions);
  run_tool(recipe.link(object) + Words{"-DASSAY_COMMAND=" + Json(command).dump(),
                                       "-DASSAY_CODE_HASH=" + Json(hash).dump(), "-o", module});

  // With --keep, nvcc's intermediate files have the same names every time.
  const Steps steps = steps_of(keep.empty() ? compile : compile + Words{"--keep"});
  std::uint64_t code_bytes = 0;
  for (const auto& [name, function] : functions) code_bytes += function.bytes;
  Json manifest = recipe.manifest();
  manifest["build"] = {{"command", command},
                       {"code_hash", hash},
                       {"host_command", join_words(without_output(steps.host_compile))},
                       {"seen", seen_in(macros_of(steps))},
                       {"compile_seconds", compiled.processor_seconds},
                       {"code_bytes", code_bytes},
                       {"module_bytes", fs::file_size(module)}};
  save(recipe.stem() + ".json", manifest.dump(1) + "\n");
  save(recipe.stem() + ".functions", nlohmann::json(functions).dump());
  save(recipe.stem() + ".d", make_rule(module, read_file(scratch.path("headers"))));
}

}  // namespace
}  // namespace assay

int main(int argc, char** argv) try {
  assay::build(assay::Recipe({argv + 1, argv + argc}));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "build-cell: %s\n", error.what());
  return 1;
}
