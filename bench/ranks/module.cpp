// Ranks over Open MPI. Each exchange opens with a roll call, which a rank that has failed answers
// too. So all learn of a failure at the same point, and only one reports it.
#include <mpi.h>

#include <climits>
#include <cstdlib>
#include <numeric>
#include <optional>

#include "bench/ranks/launched.hpp"
#include "datasets/base/error.hpp"
#include "datasets/base/stopwatch.hpp"

namespace assay {
namespace {

class MpiRanks final : public LaunchedRanks {
 public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm host = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    const auto ask = [](auto question, MPI_Comm group) {
      int answer = 0;
      question(group, &answer);
      return static_cast<size_t>(answer);
    };
    count = ask(MPI_Comm_size, MPI_COMM_WORLD);
    index = ask(MPI_Comm_rank, MPI_COMM_WORLD);
    index_on_host = ask(MPI_Comm_rank, host);
    MPI_Comm_free(&host);
  }

  void sum(std::span<i64> values) const override {
    constexpr size_t most = size_t{1} << 27;
    const Stopwatch watch;
    open_exchange();
    for (size_t at = 0; at < values.size(); at += most) {
      MPI_Allreduce(MPI_IN_PLACE, &values[at], static_cast<int>(lesser(most, values.size() - at)),
                    MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    }
    close_exchange(watch);
  }

  [[nodiscard]] std::vector<std::byte> gather_bytes(std::span<const std::byte> own) const override {
    const Stopwatch watch;
    open_exchange();
    std::vector<u64> sizes(count);
    sizes[index] = own.size();
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, sizes.data(), 1, MPI_UINT64_T,
                  MPI_COMM_WORLD);
    const u64 whole = std::reduce(sizes.begin(), sizes.end());
    if (whole > INT_MAX)
      throw Error(Exit::limit, "the ranks would exchange more than 2 GiB at once");
    const std::vector<int> counts(sizes.begin(), sizes.end());
    std::vector<int> places(count);
    std::exclusive_scan(counts.begin(), counts.end(), places.begin(), 0);
    std::vector<std::byte> all(whole);
    if (whole > 0) {
      MPI_Allgatherv(own.data(), counts[index], MPI_BYTE, all.data(), counts.data(), places.data(),
                     MPI_BYTE, MPI_COMM_WORLD);
    }
    close_exchange(watch);
    return all;
  }

  [[nodiscard]] double seconds() const override { return seconds_; }

  bool give_up() override {
    if (first_failed_ != nobody) return false;
    // The others may be deep in long work. Lower ranks stop waiting for them sooner.
    const double patience = 2 + (4 * static_cast<double>(index) / static_cast<double>(count));
    out_of_reach_ = !roll_call(static_cast<int>(index), patience);
    return out_of_reach_ || std::cmp_equal(first_failed_, index);
  }

  void leave(int status) override {
    if (out_of_reach_) std::_Exit(status);  // mpirun then ends the rest.
    if (first_failed_ == nobody) roll_call(nobody);
    MPI_Finalize();
  }

 private:
  static constexpr int nobody = INT_MAX;

  void close_exchange(const Stopwatch& watch) const {
    seconds_ += watch.seconds();
    exchanging = false;
  }

  void open_exchange() const {
    exchanging = true;
    roll_call(nobody);
    if (first_failed_ != nobody) throw Error(Exit::failed, "another rank has failed");
  }

  /// False if the others have not all answered within `patience` seconds.
  bool roll_call(int failed, std::optional<double> patience = {}) const {
    first_failed_ = failed;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &first_failed_, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD, &request);
    const Stopwatch watch;
    int done = 0;
    while (done == 0 && (!patience || watch.seconds() < *patience)) {
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    }
    return done != 0;
  }

  mutable int first_failed_ = nobody;
  mutable double seconds_ = 0;
  bool out_of_reach_ = false;
};

}  // namespace
}  // namespace assay

extern "C" assay::LaunchedRanks* assay_join() {
  static assay::MpiRanks ranks;
  return &ranks;
}
