#pragma once

#include <optional>
#include <vector>

#include "command.hpp"
#include "trajudge/io/json_writer.hpp"
#include "trajudge/jobs/rank.hpp"

namespace trajudge::cli {

/// What the commands that rank have in common: the choice of what to print, and printing it.
class RankPrinter {
 public:
  /// Gives `command` the parameters, the figures, --cycle and --changes.
  void add_options(Command& command);

  /// Returns false once there is no need to go on.
  bool print_cycle(Invocation& invocation, const replay::RankedCycle& step, double progress);

  /// Throws Error if the cycle that was asked for never came.
  void check_choice(const replay::RankSummary& summary) const;

  /// Checks the choice first.
  report::Figures print_summary(Invocation& invocation, const jobs::RankOutcome& outcome) const;

  bool selects_cycles() const { return only_cycle_ || only_changes_; }

  bool shows_summary(const Invocation& invocation) const {
    return !invocation.flags().json && !selects_cycles();
  }

 private:
  std::optional<std::size_t> only_cycle_;
  bool only_changes_ = false;
  io::JsonWriter json_;
};

jobs::RankerSetup ranker_setup(const SharedFlags& flags);

}  // namespace trajudge::cli
