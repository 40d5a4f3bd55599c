// The readers that `read_points` chooses between.
#pragma once

#include "datasets/io/input_file.hpp"
#include "datasets/points/read.hpp"

namespace assay {

Points read_npy(InputFile file, const ReadOptions& options);
Points read_text_points(InputFile file, const ReadOptions& options);

}  // namespace assay
