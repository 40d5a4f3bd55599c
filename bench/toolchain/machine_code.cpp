#include "bench/toolchain/machine_code.hpp"

#include <gelf.h>
#include <xxhash.h>

#include <algorithm>
#include <memory>
#include <set>

#include "bench/toolchain/symbols.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/read_file.hpp"

namespace assay {
namespace {

std::uint64_t hash_text(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

bool added_by_nvcc(std::string_view name) {
  return name.starts_with("__sti____cuda") || name.starts_with("__cudaUnregister") ||
         name.starts_with("__nv_") || name.starts_with("____nv_") ||
         name.starts_with("__internal_");
}

class ObjectFile {
 public:
  explicit ObjectFile(const std::string& path) : image_(read_file(path)) {
    elf_version(EV_CURRENT);
    elf_.reset(elf_memory(image_.data(), image_.size()));
    size_t count = 0;
    if (elf_kind(elf_.get()) != ELF_K_ELF || elf_getshdrnum(elf_.get(), &count) != 0) {
      fail(Exit::failed, "{} is not an object file", path);
    }
    sections_.resize(count);
    for (size_t i = 1; i < count; ++i) read_section(elf_getscn(elf_.get(), i), sections_[i]);
  }

  [[nodiscard]] Functions functions() const {
    Functions found;
    std::set<std::pair<size_t, size_t>> places;  // A constructor has two symbols.
    for (const Symbol& symbol : symbols_) {
      if (symbol.type != STT_FUNC || symbol.size == 0 || added_by_nvcc(symbol.name)) continue;
      if (!places.emplace(symbol.section, symbol.value).second) continue;
      const Section& section = sections_[symbol.section];
      std::string text(section.bytes.substr(symbol.value, symbol.size));
      for (const GElf_Rela& link : section.relocations) {
        const size_t offset = link.r_offset - symbol.value;
        if (offset < symbol.size) text += fmt::format("|{} {}", offset, target_of(link));
      }
      // Clones of a function, and the variants of a destructor, share a name.
      Function& function = found[symbol.name];
      function.hash += hash_text(text);
      function.bytes += symbol.size;
    }
    return found;
  }

 private:
  struct Symbol {
    std::string name;  ///< Empty for a section or a constant's label.
    int type;
    size_t section;
    size_t value;
    size_t size;
  };
  struct Section {
    GElf_Shdr header{};
    std::string_view bytes;
    std::vector<GElf_Rela> relocations;
    std::vector<size_t> named;  ///< Its functions and variables.
  };

  void read_section(Elf_Scn* handle, Section& section) {
    const GElf_Shdr& header = *gelf_getshdr(handle, &section.header);
    if (header.sh_type != SHT_NOBITS && header.sh_offset <= image_.size()) {
      section.bytes = std::string_view(image_).substr(header.sh_offset, header.sh_size);
    }
    Elf_Data* data = elf_getdata(handle, nullptr);
    GElf_Rela link{};
    for (int i = 0; header.sh_type == SHT_RELA && gelf_getrela(data, i, &link) != nullptr; ++i) {
      sections_.at(header.sh_info).relocations.push_back(link);
    }
    GElf_Sym entry{};
    for (int i = 0; header.sh_type == SHT_SYMTAB && gelf_getsym(data, i, &entry) != nullptr; ++i) {
      const std::string name = elf_strptr(elf_.get(), header.sh_link, entry.st_name);
      const int type = GELF_ST_TYPE(entry.st_info);
      const bool named = type != STT_SECTION && !name.starts_with(".L");
      const size_t home = entry.st_shndx < sections_.size() ? entry.st_shndx : 0;
      if (named) sections_[home].named.push_back(symbols_.size());
      symbols_.push_back(
          {named ? stable_name(name) : "", type, home, entry.st_value, entry.st_size});
    }
  }

  /// A function's name, or a variable's name and first value.
  [[nodiscard]] std::string identity_of(const Symbol& symbol) const {
    const std::string_view bytes = sections_[symbol.section].bytes;
    // The names of types hold nvcc's generated ones.
    if (symbol.type != STT_OBJECT || symbol.value >= bytes.size() ||
        symbol.name.starts_with("typeinfo"))
      return symbol.name;
    return fmt::format("{}={}", symbol.name, hash_text(bytes.substr(symbol.value, symbol.size)));
  }

  /// A name, or the bytes of a constant that has none.
  [[nodiscard]] std::string target_of(const GElf_Rela& link) const {
    const Symbol& symbol = symbols_.at(GELF_R_SYM(link.r_info));
    // x86-64 counts a displacement from the end of its four bytes.
    const GElf_Sxword offset = link.r_addend + 4;
    if (!symbol.name.empty()) return fmt::format("{}+{}", identity_of(symbol), offset);
    const Section& section = sections_[symbol.section];
    const size_t at = symbol.type == STT_SECTION
                          ? static_cast<size_t>(std::max<GElf_Sxword>(offset, 0))
                          : symbol.value;
    for (const size_t index : section.named) {
      const Symbol& inner = symbols_[index];
      if (at - inner.value < inner.size)
        return fmt::format("{}+{}", identity_of(inner), at - inner.value);
    }
    const std::string_view rest = section.bytes.substr(std::min(at, section.bytes.size()));
    if ((section.header.sh_flags & SHF_STRINGS) != 0) {
      return without_generated_names(std::string(rest.substr(0, rest.find('\0'))));
    }
    return std::string(
        rest.substr(0, section.header.sh_entsize > 0 ? section.header.sh_entsize : 8));
  }

  std::string image_;
  std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, elf_end};
  std::vector<Section> sections_;
  std::vector<Symbol> symbols_;
};

}  // namespace

Functions functions_in(const std::string& path) { return ObjectFile(path).functions(); }

Functions ptx_in(const std::string& path) {
  const std::string text = without_generated_names(read_file(path));
  if (!text.contains(".entry")) return {};
  // With -G, the files' paths and the debugging sections come last.
  return {{"PTX", {hash_text(std::string_view(text).substr(0, text.find("\n\t.file"))), 0}}};
}

std::string code_hash(const Functions& functions) {
  std::uint64_t sum = 0;
  for (const auto& [name, function] : functions) sum += function.hash;
  return fmt::format("{:016x}", sum);
}

std::vector<std::string> differing_functions(const Functions& a, const Functions& b) {
  std::map<std::string, std::uint64_t> bytes;
  for (const auto& [own, other] : {std::pair{&a, &b}, std::pair{&b, &a}}) {
    for (const auto& [name, function] : *own) {
      const auto match = other->find(name);
      if (match == other->end() || match->second != function) {
        bytes[short_name(name)] += function.bytes;
      }
    }
  }
  bytes.erase("");
  std::vector<std::string> names;
  names.reserve(bytes.size());
  for (const auto& entry : bytes) names.push_back(entry.first);
  std::ranges::stable_sort(names, std::greater(), [&](const auto& name) { return bytes[name]; });
  return names;
}

}  // namespace assay
