#include "bench/measure/cells.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "bench/measure/machine.hpp"
#include "bench/toolchain/installed.hpp"
#include "datasets/base/fail.hpp"

namespace assay {
namespace {

namespace fs = std::filesystem;

CellFile read_manifest(const fs::path& path) try {
  const Json manifest = Json::parse(std::ifstream(path));
  std::istringstream needs(manifest.at("needs").get<std::string>());
  return {fs::path(path).replace_extension(".so"),
          manifest.at("algo"),
          manifest.at("backend"),
          manifest.at("impl"),
          manifest.at("unit"),
          manifest.at("flags"),
          manifest.at("rank"),
          {std::istream_iterator<std::string>(needs), {}},
          manifest.at("architectures"),
          manifest.at("build").dump(),
          manifest.at("build").at("code_hash"),
          manifest.value("interface", 0),
          manifest.value("row", "")};
} catch (const Json::exception& error) {
  fail(Exit::unavailable, "{} is damaged ({}); build again", path.string(), error.what());
}

}  // namespace

std::optional<std::string> CellFile::missing_feature() const {
  static const std::string features = " " + cpu_info("flags") + " ";
  for (const std::string& feature : needs) {
    if (!features.contains(" " + feature + " ")) return feature;
  }
  return std::nullopt;
}

const Module& load_module(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* symbol = library != nullptr ? dlsym(library, "assay_module") : nullptr;
  if (symbol == nullptr) fail(Exit::unavailable, "cannot load the cell: {}", dlerror());
  const Module& module = *static_cast<const Module*>(symbol);
  if (module.version != interface_version) {
    fail(Exit::unavailable, "{} has interface version {}, and bench has {}; build it again", path,
         module.version, interface_version);
  }
  return module;
}

fs::path cell_folder(const std::string& name) {
  const char* chosen = std::getenv("ASSAY_CELLS");
  return chosen != nullptr ? fs::absolute(chosen) : installed("lib/assay") / name;
}

std::vector<CellFile> find_cells(const fs::path& folder) {
  std::vector<CellFile> cells;
  std::error_code error;
  for (const fs::path& path : fs::directory_iterator(folder, error)) {
    if (path.extension() == ".json") cells.push_back(read_manifest(path));
  }
  if (error)
    fail(Exit::unavailable, "cannot read cells from {}: {}", folder.string(), error.message());
  std::ranges::sort(cells, {}, &CellFile::module);
  return cells;
}

std::vector<CellFile> find_kernels(const fs::path& build) {
  const fs::path folder = fs::current_path() / build / "lib/assay/cells";
  std::vector<CellFile> cells;
  if (fs::is_directory(folder)) cells = find_cells(folder);
  std::erase_if(cells,
                [](const CellFile& cell) { return std::ranges::contains(our_impls, cell.impl); });
  if (cells.empty()) {
    fail(Exit::usage,
         "{} has no kernels; name the build folder of a CMake project that calls assay_add_kernel, "
         "once it is built",
         build.string());
  }
  for (CellFile& cell : cells) {
    cell.users = true;
    if (cell.interface == interface_version) continue;
    fail(Exit::unavailable,
         "the kernel {} was built for version {} of Assay's interface, and this bench has version "
         "{}; build it again in a fresh folder, with -DCMAKE_PREFIX_PATH={}",
         cell.impl, cell.interface, interface_version, installed("").parent_path().string());
  }
  return cells;
}

std::optional<CellFile> best_cell(const std::vector<CellFile>& cells, const std::string& algo,
                                  const std::string& backend, const std::string& impl) {
  std::optional<CellFile> best;
  for (const CellFile& cell : cells) {
    if (cell.algo == algo && cell.backend == backend && cell.impl == impl &&
        (!best || cell.rank > best->rank) && !cell.missing_feature()) {
      best = cell;
    }
  }
  return best;
}

std::vector<std::string> values_of(const std::vector<CellFile>& cells,
                                   std::string CellFile::* field) {
  std::set<std::string> values;
  for (const CellFile& cell : cells) values.insert(cell.*field);
  return {values.begin(), values.end()};
}

}  // namespace assay
