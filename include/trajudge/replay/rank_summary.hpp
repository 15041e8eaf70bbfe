#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "trajudge/replay/ranked_cycle.hpp"

namespace trajudge::replay {

/// A place in a log.
struct Moment {
  std::size_t cycle = 0;
  double elapsed = 0;  ///< s, as in RankSummary
};

/// Cycles with something in common: how many, and where the first of them are.
struct CycleSet {
  static constexpr std::size_t max_stretches = 5;

  /// Consecutive cycles, both ends included.
  struct Stretch {
    std::size_t first = 0;
    std::size_t last = 0;
  };

  std::size_t count = 0;
  std::vector<Stretch> stretches;
  bool complete = true;  ///< Whether `stretches` holds them all.

  /// Cycles come in order. The same one twice counts once.
  void add(std::size_t cycle);

 private:
  std::size_t end_ = 0;
};

/// What a replay showed. Its size is bounded, however long the log.
struct RankSummary {
  /// Past this many different winners or kinds of change, new ones are only counted.
  static constexpr std::size_t max_kinds = 4096;
  static constexpr std::size_t max_listed_changes = 15;
  /// Values of a metric that are closer than this differ by rounding alone.
  static constexpr double least_separation = 1e-4;

  struct Wins {
    std::string generator;
    std::size_t count = 0;
  };
  /// A change of winner, with how often it came and where first.
  struct Changes {
    WinnerChange change;
    Moment first;
    std::size_t count = 1;
  };
  struct Invalids {
    std::size_t count = 0;
    std::string first_id;
    CycleSet cycles;
  };
  /// The candidates in which one check found something.
  struct Flagged {
    std::size_t candidates = 0;
    CycleSet winners;
    bool shadow = false;
  };
  /// As validate::NotRun, and how often.
  struct Skipped {
    std::string check;
    std::string rule;
    std::string missing;
    std::size_t cycles = 0;
  };
  struct MetricSpread {
    std::string name;
    double widest = 0;  ///< The largest difference between two candidates of one cycle.
  };

  std::size_t cycles = 0;
  std::size_t candidates = 0;
  double elapsed = 0;  ///< s since the first cycle; a step back of the clock counts as 0
  Stamp last_stamp{};
  std::chrono::nanoseconds compute_time{};

  std::map<std::string, Wins> wins;              ///< By id.
  std::map<rank::Term, std::size_t> decided_by;  ///< What set the winner above the runner-up.

  std::size_t changes = 0;
  std::size_t generator_changes = 0;
  std::vector<Changes> first_changes;  ///< One by one.
  /// All, by the two ids and the reason.
  std::multimap<std::pair<std::string, std::string>, Changes> change_kinds;

  CycleSet unsafe;
  CycleSet no_candidate;
  std::map<Invalid, Invalids> invalid;

  CycleSet unchecked;
  std::size_t validated = 0;                            ///< Candidates that the validator graded.
  std::map<std::string, Flagged, std::less<>> flagged;  ///< By check.
  std::vector<Skipped> not_run;

  std::map<rank::QualitySkipped, std::size_t> quality_skipped;  ///< Cycles.
  /// Empty until quality has compared two candidates.
  std::vector<MetricSpread> metric_spreads;

  void add(const RankedCycle& step);

  std::size_t invalid_candidates() const;

  /// The metrics that gave all candidates the same value, in every cycle.
  std::vector<std::string> idle_metrics() const;
};

}  // namespace trajudge::replay
