#include "datasets/text/parse_blocks.hpp"

#include <omp.h>

#include <atomic>
#include <mutex>
#include <thread>

namespace assay {
namespace {

template <class Step>
std::exception_ptr fault_in(Step step) {
  try {
    step();
  } catch (...) {
    return std::current_exception();
  }
  return nullptr;
}

/// Most waits here are shorter than a sleep and a waking, so try for a while first.
template <class Ready>
bool comes_soon(Ready ready) {
  for (int tries = 0; tries < 1000; ++tries, std::this_thread::yield()) {
    if (ready()) return true;
  }
  return false;
}

class Pipeline {
 public:
  explicit Pipeline(TextFile& file) : file_(file) {}

  /// Takes one block through all three steps. False when there is no more to do.
  bool take(BlockParser& parser, TextBlock& block) {
    std::unique_lock lock(reading_, std::defer_lock);
    if (!comes_soon([&] { return lock.try_lock(); })) lock.lock();
    if (stopped_) return false;
    const u32 ticket = tickets_++;
    bool got = false;
    std::exception_ptr fault = fault_in([&] { got = file_.next(block); });
    if (!got) stopped_ = true;
    lock.unlock();
    if (got) fault = fault_in([&] { parser.parse(block); });
    comes_soon([&] { return turn_ == ticket; });
    for (u32 now = turn_; now != ticket; now = turn_) turn_.wait(now);
    if (got && !fault && !first_fault_) fault = fault_in([&] { parser.commit(block); });
    if (fault && !first_fault_) first_fault_ = fault;
    if (fault) stopped_ = true;
    ++turn_;
    turn_.notify_all();
    return !stopped_;
  }

  void rethrow() const {
    if (first_fault_) std::rethrow_exception(first_fault_);
  }

 private:
  TextFile& file_;
  std::mutex reading_;
  u32 tickets_ = 0;
  std::atomic<u32> turn_ = 0;  ///< The ticket of the block to commit next.
  std::atomic<bool> stopped_ = false;
  std::exception_ptr first_fault_;
};

}  // namespace

void parse_blocks(TextFile& file,
                  const std::function<std::unique_ptr<BlockParser>()>& make_parser) {
  constexpr size_t worth_threads = size_t{1} << 19;
  Pipeline pipeline(file);
  std::vector<std::unique_ptr<BlockParser>> parsers;
  parsers.push_back(make_parser());
  TextBlock block;
  bool more = true;
  while (more && block.offset < worth_threads) more = pipeline.take(*parsers[0], block);
  if (more) {
    while (std::ssize(parsers) < omp_get_max_threads()) parsers.push_back(make_parser());
#pragma omp parallel
    {
      BlockParser& parser = *parsers[static_cast<size_t>(omp_get_thread_num())];
      TextBlock own;
      while (pipeline.take(parser, own)) {
      }
    }
  }
  pipeline.rethrow();
}

}  // namespace assay
