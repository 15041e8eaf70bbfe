#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "io/bag/messages/candidates.hpp"
#include "trajudge/io/cycle_log.hpp"
#include "trajudge/trajectory/candidates.hpp"

namespace trajudge::io {

/// Turns messages of candidates into batches, with names but no risks.
class BatchFromMessage {
 public:
  void convert(const msg::Candidates& message, CandidateBatch& batch);

 private:
  bool same_generators_as_before(const msg::Candidates& message) const;
  void name_candidates(const msg::Candidates& message);
  void convert_points(const msg::TrajectoryPoints& points, const PointColumns<double>& columns);

  // Most cycles have the generators of the one before, so the names are kept.
  std::vector<msg::Uuid> generator_ids_;
  std::vector<std::pair<msg::Uuid, std::string>> generators_;
  std::vector<CandidateInfo> infos_;
  std::vector<double> forward_x_, forward_y_;
};

/// Turns batches into messages of candidates in the frame "map".
class MessageFromBatch {
 public:
  /// `log` may add its extra columns. The result is valid until the next call, and as long as
  /// `batch` is.
  const msg::Candidates& convert(const CandidateBatch& batch, const CycleLog* log = nullptr);

 private:
  msg::Candidates message_;
  std::vector<msg::TrajectoryPoint> points_;
};

}  // namespace trajudge::io
