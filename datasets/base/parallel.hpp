#pragma once

#include <cstddef>
#include <exception>

namespace assay {

/// Calls `task` with each index below `count`, on all threads. If any throw, the exception of the
/// lowest index comes out, so a message names the first fault in a file.
template <class Task>
void in_parallel(std::size_t count, Task task, [[maybe_unused]] bool worth_threads = true) {
  std::size_t first_failed = count;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) if (count > 2 && worth_threads)
  for (std::size_t index = 0; index < count; ++index) {
    try {
      task(index);
    } catch (...) {
#pragma omp critical
      if (index < first_failed) {
        first_failed = index;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace assay
