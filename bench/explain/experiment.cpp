#include "bench/explain/experiment.hpp"

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "bench/explain/blends.hpp"
#include "bench/explain/build.hpp"
#include "bench/explain/code.hpp"
#include "bench/explain/sides.hpp"
#include "bench/logs/faults.hpp"
#include "bench/report/statistics.hpp"

namespace assay::explain {
namespace {

class Experiment {
 public:
  explicit Experiment(const Question& question) : question_(question), workshop_(question.run) {}

  Explanation run() && {
    const std::array builds{plan_build(question_.commands[0], question_.sources),
                            plan_build(question_.commands[1], question_.sources)};
    for (const size_t side : {0UL, 1UL}) build_side(builds.at(side), side);
    const Ratio ratio = time_sides();
    slow_ = ratio.value > 1 ? 0 : 1;
    gap_ = std::max(ratio.value, 1 / ratio.value);
    factors_ = factors_between(builds[0], builds[1], slow_);
    if (ratio.differs()) {
      search();
    } else {
      conclude_level(ratio);
    }
    note_runs(*sides_[0], *sides_[1], found_);
    return std::move(found_);
  }

 private:
  [[nodiscard]] Program& slow() const { return *sides_.at(slow_); }
  [[nodiscard]] Program& fast() const { return *sides_.at(1 - slow_); }
  [[nodiscard]] std::string label(size_t index) const {
    return label_of(factors_[index], sides_[0]->build, sides_[1]->build);
  }

  void build_side(const Compile& build, size_t side) {
    const char* name = side_names.at(side);
    question_.tell(fmt::format("building {}", name));
    try {
      sides_.at(side) = &workshop_.build(build, name);
    } catch (const Error& error) {
      const auto clashes = clashes_in({&build, 1});
      if (clashes.empty()) throw;
      fail(error.status(), "{}\nAlso, {}; {}.", error.what(), clashes[0].text, clashes[0].fix);
    }
    const Program& program = *sides_.at(side);
    found_.sides.push_back(describe_side(program, question_.commands.at(side)));
    if (has_kernels(program)) check_images(program, question_.card(), found_);
  }

  Ratio time_sides() {
    question_.tell("timing A against B");
    const Timer a = workshop_.timer_for(*sides_[0]);
    const Duel times = close_duel(a, workshop_.timer_for(*sides_[1]), level_within);
    for (const size_t side : {0UL, 1UL})
      found_.sides[side].seconds = median(times.seconds.at(side));
    found_.ratio = times.ratio;
    return times.ratio;
  }

  void conclude_level(const Ratio& ratio) {
    const bool same = have_same_code(*sides_[0], *sides_[1]);
    if (same) found_.notes.emplace_back("their functions compile to the same machine code");
    if (!same && ratio.unclear()) {
      found_.conclusion = Conclusion::unexplained;
      found_.notes.emplace_back("the times vary too much to tell; try a quieter machine");
      return;
    }
    found_.conclusion = Conclusion::no_difference;
    for (size_t index = 0; index < factors_.size(); ++index)
      found_.no_effect.push_back(label(index));
  }

  /// Nothing if it does not build or run, as a blend may not.
  Program* attempt(const Compile& build, const std::string& change) {
    question_.tell(fmt::format("trying {} with {}", slow().name, change));
    try {
      Program& program = workshop_.build(build, slow().name);
      workshop_.timer_for(program);
      return &program;
    } catch (const Error&) {
      question_.tell("that does not build or run");
      return nullptr;
    }
  }

  Program* blend(const Moved& moved) {
    if (moved.empty()) return &slow();
    if (moved.size() == factors_.size()) return &fast();
    const auto [known, fresh] = blends_.try_emplace(moved);
    if (fresh) {
      Words labels;
      for (const size_t index : moved) labels.push_back(label(index));
      known->second =
          attempt(blend_of(slow().build, fast().build, factors_, moved),
                  fmt::format("{}'s side of: {}", fast().name, fmt::join(labels, ", ")));
    }
    return known->second;
  }

  void search() {
    const Solution solution = find_culprits(factors_.size(), gap_, [&](const Moved& moved) {
      Program* program = blend(moved);
      return program != nullptr ? std::optional(workshop_.timer_for(*program)) : std::nullopt;
    });
    for (const Culprit& culprit : solution.culprits) {
      const Factor& factor = factors_[culprit.index];
      Cause cause = factor ? blame_flags(*factor, slow_, slow().build.dialect)
                           : blame_compiler(culprit.index, solution.moved());
      cause.share = culprit.share;
      if (!culprit.share) cause.text += "; the other changes do not build or run without it";
      if (!cause.text.empty()) found_.causes.push_back(std::move(cause));
    }
    conclude(solution);
  }

  void conclude(const Solution& solution) {
    const bool explained = !found_.causes.empty();
    found_.conclusion = explained ? Conclusion::explained : Conclusion::unexplained;
    const bool closed = explained && solution.rest.value < closed_within(gap_);
    for (size_t index = 0; index < factors_.size(); ++index) {
      if (explained && solution.moved().contains(index)) continue;
      (closed ? found_.no_effect : found_.undecided).push_back(label(index));
    }
    if (explained) found_.share = solution.share;
    if (solution.only_together()) {
      found_.notes.emplace_back("the causes matter only together: each alone does little");
    }
    if (explained) return;
    found_.notes.emplace_back(have_same_code(slow(), fast())
                                  ? "their functions compile to the same machine code, so the gap "
                                    "lies in linking, start-up, where data falls, or noise"
                                  : "no set of the differences closed the gap in fresh runs");
  }

  /// Has no text if the two compilers made the same code.
  Cause blame_compiler(size_t index, Moved moved) {
    Program* after = blend(moved);
    moved.erase(index);
    Program* before = blend(moved);
    if (before == nullptr || after == nullptr)
      return {.symbol = label(index), .text = label(index)};
    question_.tell("comparing macros and machine code");
    Program named = {fast().name, after->build, after->folder, after->objects};
    const std::vector<Lead> leads = leads_in_code(*before, named);
    for (const Lead& lead : leads) {
      if (lead.cure.empty()) return unproved(lead);
      Compile build = before->build;
      build.flags.push_back(flag_of(lead.cure));
      Program* cured = attempt(build, lead.cure);
      if (cured == nullptr) return unproved(lead);  // As when kernels use Eigen.
      if (closes_most(*before, *cured, *after)) return with_cure(lead);
    }
    return {};
  }

  Cause unproved(const Lead& lead) {
    found_.notes.emplace_back("the change of compiler was timed; the reason is read from the code");
    return lead.cause;
  }

  bool closes_most(Program& before, Program& cured, Program& after) {
    const Timer timer = workshop_.timer_for(cured);
    const double gain = duel(workshop_.timer_for(before), timer, level_within).ratio.value;
    const double rest = duel(timer, workshop_.timer_for(after), closed_within(gap_)).ratio.value;
    return gain > std::max(rest, level_within);
  }

  [[nodiscard]] Cause with_cure(const Lead& lead) const {
    Difference cure;
    cure.sides.at(1 - slow_) = {flag_of(lead.cure)};
    Cause cause = blame_side(cure, slow_, slow().build.dialect);
    cause.symbol = lead.cause.symbol;
    cause.text = fmt::format("{}; with {} the gap closed", lead.cause.text, lead.cure);
    cause.fix += "; or " + lead.cause.fix;
    return cause;
  }

  const Question& question_;
  Workshop workshop_;
  std::array<Program*, 2> sides_{};
  size_t slow_ = 0;
  double gap_ = 1;
  std::vector<Factor> factors_;
  std::map<Moved, Program*> blends_;
  Explanation found_;
};

}  // namespace

Explanation explain_by_experiment(const Question& question) { return Experiment(question).run(); }

}  // namespace assay::explain
