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
        padded_k_(static_cast<u32>(round_up(problem.k, Width))),
        bound_(problem.dims,
               // Below half precision's normal range, each coordinate is off by up to 2^-25.
               {0x1p-11F + 0x1p-22F, std::sqrt(static_cast<float>(problem.dims + 1)) * 0x1p-24F},
               // A tensor core truncates each of its addends, at 2^-23 of the largest or finer.
               static_cast<double>(problem.dims + 32) * 0x1p-22, half_norm_floor),
        facts_(round_up(problem.n, point_tile_rows)),
        point_words_(facts_.size() * steps_ * step_words),
        centroid_words_(size_t{padded_k_} * (steps_ + 1) * step_words),
        shortlists_(facts_.size() * quad),
        crowded_rows_(problem.n),
        copier_(padded_k_) {
    bool on_hopper = false;
    gpu::check(cudaMemcpyFromSymbol(&on_hopper, gpu::has_hopper_code, sizeof on_hopper));
    if (!on_hopper) return;
    const std::array kernels{filter_hopper<Width, 1>, filter_hopper<Width, 2>,
                             filter_hopper<Width, 3>, filter_hopper<Width, slot_steps>};
    hopper_ = kernels.at(lesser(steps_, slot_steps) - 1);
    gpu::check(cudaFuncSetAttribute(hopper_, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    static_cast<int>(hopper_shared_bytes(Width, steps_))));
  }

  void take_points(const Data<T>& data, BitRange<T>* range) override {
    constexpr u32 threads = 256;
    copy_points<<<gpu::blocks_for(data.n, threads / 4, multiprocessors_ * 32), threads>>>(
        data, point_words_.data(), steps_, facts_.data(), range);
  }

  void assign(const Data<T>& data, u32* labels) override {
    const HalfCentroids centroids{
        {centroid_words_.data(), Width, steps_ + 1}, padded_k_, bound_.copy().absolute};
    const FilterJob job{{point_words_.data(), point_tile_rows, steps_},
                        centroids,
                        facts_.data(),
                        bound_,
                        copier_.copy(data, centroids),
                        data.k <= most_shortlisted_k ? far_norm : 0,
                        static_cast<u32>(data.n),
                        labels,
                        shortlists_.data(),
                        crowded_rows_.data()};
    if (hopper_ != nullptr) {
      hopper_<<<gpu::blocks_for(data.n, point_tile_rows, multiprocessors_), hopper_threads,
                hopper_shared_bytes(Width, steps_)>>>(job);
    } else {
      filter_portable<Width><<<gpu::blocks_for(data.n, portable_rows), portable_threads>>>(job);
    }
    const u32 team = data.dims < wide_dims ? distance_lanes : wide_lanes;
    const auto kernel = team == wide_lanes ? recheck<wide_lanes, T> : recheck<distance_lanes, T>;
    kernel<<<gpu::blocks_for(data.n, 64, multiprocessors_ * recheck_blocks(team)),
             recheck_threads>>>(data, job);
  }

 private:
  size_t multiprocessors_;
  u32 steps_;
  u32 padded_k_;
  ScoreBound bound_;
  void (*hopper_)(FilterJob) = nullptr;
  gpu::Buffer<PointFacts> facts_;
  gpu::Buffer<u32> point_words_;

  gpu::Buffer<u32> centroid_words_;
  gpu::Buffer<u64> shortlists_;
  gpu::Buffer<u32> crowded_rows_;
  CentroidCopier copier_;
};

}  // namespace assay::kmeans
