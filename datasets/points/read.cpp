#include "datasets/points/read.hpp"

#include "datasets/points/formats.hpp"
#include "datasets/points/npy_header.hpp"

namespace assay {

Points read_points(const std::string& path, const ReadOptions& options) {
  InputFile file(path);
  const bool array = file.next_is(npy_mark) || path.ends_with(".npy");
  return array ? read_npy(std::move(file), options) : read_text_points(std::move(file), options);
}

}  // namespace assay
