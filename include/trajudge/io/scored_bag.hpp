#pragma once

#include <filesystem>
#include <memory>

#include "trajudge/io/cycle_log.hpp"
#include "trajudge/rank/result.hpp"
#include "trajudge/replay/cycle.hpp"

namespace trajudge::io {

/// Writes an indexed MCAP bag of ScoredCandidateTrajectories. Every failure throws Error.
class ScoredBagWriter {
 public:
  explicit ScoredBagWriter(const std::filesystem::path& path);
  ScoredBagWriter(const ScoredBagWriter&) = delete;
  ScoredBagWriter& operator=(const ScoredBagWriter&) = delete;
  ~ScoredBagWriter();

  /// One message. If `log` has just given `cycle`, the fields that ranking ignores are kept too.
  void write(const replay::Cycle& cycle, const rank::RankerResult& result,
             const CycleLog* log = nullptr);

  /// Makes the file appear.
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace trajudge::io
