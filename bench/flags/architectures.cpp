#include "bench/flags/architectures.hpp"

#include <algorithm>
#include <charconv>

namespace assay::explain {
namespace {

/// Each sm_N and compute_N in `text`.
Words images_in(std::string_view text) {
  Words images;
  for (size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find_first_of(",=[]\"'\\ ", at), text.size());
    const std::string_view word = text.substr(at, end - at);
    if (word.starts_with("sm_") || word.starts_with("compute_")) images.emplace_back(word);
  }
  return images;
}

bool runs_on(std::string_view image, int capability) {
  const int own = capability_of(image);
  if (image.ends_with('a')) return own == capability;
  const bool one_family = image.starts_with("sm_") || image.ends_with('f');
  return own <= capability && (!one_family || own / 10 == capability / 10);
}

}  // namespace

Words images_of(const std::vector<Flag>& flags) {
  const bool has_code =
      std::ranges::any_of(flags, [](const Flag& flag) { return flag.text.starts_with("-code="); });
  Words images;
  for (const Flag& flag : flags) {
    if (flag.rule->topic != architectures_topic) continue;
    const std::string_view text = flag.text;
    if (!text.starts_with("-arch=")) {
      images = images + images_in(text.substr(std::min(text.rfind("code="), text.size())));
    } else if (!has_code) {
      images = images + images_in(text);
      if (flag.value().starts_with("sm_")) images.emplace_back("compute_").append(text.substr(9));
    }
  }
  std::ranges::sort(images, {},
                    [](const auto& name) { return std::pair(capability_of(name), name); });
  images.erase(std::unique(images.begin(), images.end()), images.end());
  return images;
}

int capability_of(std::string_view image) {
  image.remove_prefix(image.find('_') + 1);
  int capability = 0;
  std::from_chars(image.begin(), image.end(), capability);
  return capability;
}

Fit best_image(const Words& images, int capability) {
  const auto merit = [](const std::string& image) {
    return std::pair(image.starts_with("sm_"), capability_of(image));
  };
  std::string best;
  for (const std::string& image : images) {
    if (runs_on(image, capability) && merit(image) > merit(best)) best = image;
  }
  return {best, best.starts_with("compute_")};
}

}  // namespace assay::explain
