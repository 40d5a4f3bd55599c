// Joining the other processes that mpirun started. Open MPI is in a module of its own, so that
// `bench` neither needs it nor takes the time to load it.
#pragma once

#include "datasets/base/ranks.hpp"

namespace assay {

/// The module's one exported symbol, `assay_join`, is a function that returns one of these.
class LaunchedRanks : public Ranks {
 public:
  /// Tells the others that this rank cannot go on. True for just one of those that fail, the
  /// lowest, which is to give the reason.
  virtual bool give_up() = 0;
  /// Call it last. If other ranks are out of reach, it ends the job with `status`.
  virtual void leave(int status) = 0;
};

/// Null unless mpirun started more than one process. They become the `job_ranks`.
LaunchedRanks* join_ranks();

/// This rank's part of the processors that it shares with others.
int threads_for_rank();

}  // namespace assay
