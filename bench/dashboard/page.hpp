#pragma once

#include "bench/dashboard/views.hpp"

namespace assay::dashboard {

/// The site, as the one file index.html. It is thus replaced whole or not at all, touches nothing
/// else in its folder, and can be sent on its own.
class Page {
 public:
  /// Fails if a part of the site is not installed, or `folder` has an index.html that is not ours.
  explicit Page(const std::filesystem::path& folder);

  void write(const Blocks& blocks) const;
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::string before_data_;
  std::string after_data_;
};

}  // namespace assay::dashboard
