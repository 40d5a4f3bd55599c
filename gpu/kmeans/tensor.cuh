// Labels from a half-precision filter on the tensor cores, and a float64 recheck.
#pragma once

#include "gpu/kmeans/filter_hopper.cuh"
#include "gpu/kmeans/filter_portable.cuh"
#include "gpu/kmeans/recheck.cuh"

namespace assay::kmeans {

/// `Width` is the number of centroids in a tile.
template <class T, u32 Width>
class TensorAssigner final : public Assigner<T> {
 public:
  TensorAssigner(const Problem& problem, size_t multiprocessors)
      : multiprocessors_(multiprocessors),
        steps_(static_cast<u32>(ceil_div(problem.dims, step_columns))),
        // Below half precision's normal range, each coordinate is off by up to 2^-25.
        absolute_error_(std::sqrt(static_cast<float>(problem.dims + 1)) * 0x1p-25F),
        // A tensor core truncates each of its addends, at 2^-23 of the largest.
        bound_(problem.dims, 0x1p-11 + 0x1p-22, absolute_error_,
               static_cast<double>(problem.dims + 16) * 0x1p-22),
        facts_(round_up(problem.n, point_tile_rows)),
        point_words_(facts_.size() * steps_ * step_words),
        half_norms_(round_up(problem.k, Width)),
        centroid_words_(half_norms_.size() * steps_ * step_words),
        shortlists_(problem.n * quad),
        crowded_rows_(problem.n),
        copier_(problem.k) {
    gpu::check(cudaMemcpyFromSymbol(&on_hopper_, gpu::has_hopper_code, sizeof on_hopper_));
    if (!on_hopper_) return;
    gpu::check(cudaFuncSetAttribute(filter_hopper<Width>,
                                    cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    static_cast<int>(hopper_shared_bytes(Width, steps_))));
  }

  void take_points(const Data<T>& data) override {
    constexpr u32 threads = 256;
    copy_points<<<gpu::blocks_for(data.n, threads / 4), threads>>>(data, point_words_.data(),
                                                                   steps_, facts_.data());
  }

  void assign(const Data<T>& data, u32* labels) override {
    const HalfCentroids centroids{{centroid_words_.data(), Width, steps_},
                                  half_norms_.data(),
                                  static_cast<u32>(half_norms_.size()),
                                  absolute_error_};
    const FilterJob job{{point_words_.data(), point_tile_rows, steps_},
                        centroids,
                        facts_.data(),
                        bound_,
                        copier_.copy(data, centroids),
                        data.n,
                        labels,
                        shortlists_.data(),
                        crowded_rows_.data()};
    if (on_hopper_) {
      filter_hopper<Width><<<gpu::blocks_for(data.n, point_tile_rows, multiprocessors_),
                             hopper_threads, hopper_shared_bytes(Width, steps_)>>>(job);
    } else {
      filter_portable<Width><<<gpu::blocks_for(data.n, portable_rows), portable_threads>>>(job);
    }
    recheck<<<gpu::blocks_for(data.n, 64, multiprocessors_ * 16), recheck_threads>>>(data, job);
  }

 private:
  size_t multiprocessors_;
  u32 steps_;
  float absolute_error_;
  ScoreBound bound_;
  bool on_hopper_ = false;
  gpu::Buffer<PointFacts> facts_;
  gpu::Buffer<u32> point_words_;
  gpu::Buffer<float> half_norms_;
  gpu::Buffer<u32> centroid_words_;
  gpu::Buffer<u64> shortlists_;
  gpu::Buffer<u32> crowded_rows_;
  CentroidCopier copier_;
};

}  // namespace assay::kmeans
