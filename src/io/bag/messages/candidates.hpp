#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "io/bag/messages/common.hpp"

namespace trajudge::io::msg {

/// Laid out as on the wire.
struct TrajectoryPoint {
  std::int32_t seconds = 0;
  std::uint32_t nanoseconds = 0;
  Pose pose;
  float longitudinal_velocity = 0;
  float lateral_velocity = 0;
  float acceleration = 0;
  float heading_rate = 0;
  float front_wheel_angle = 0;
  float rear_wheel_angle = 0;
};
static_assert(sizeof(TrajectoryPoint) == 88);

/// Points in memory that someone else owns, at any alignment. On the wire, padding may part the
/// first point's time from its pose; all that follows is packed.
class TrajectoryPoints {
 public:
  static constexpr std::size_t time_bytes = 8;

  TrajectoryPoints() = default;
  explicit TrajectoryPoints(std::span<const TrajectoryPoint> points);
  TrajectoryPoints(std::string_view first_time, std::string_view rest)
      : first_time_(first_time), rest_(rest) {}

  std::size_t size() const { return (rest_.size() + time_bytes) / sizeof(TrajectoryPoint); }

  TrajectoryPoint operator[](std::size_t index) const {
    const char* pose = rest_.data() + index * sizeof(TrajectoryPoint);
    TrajectoryPoint point;
    char* bytes = reinterpret_cast<char*>(&point);
    std::memcpy(bytes, index == 0 ? first_time_.data() : pose - time_bytes, time_bytes);
    std::memcpy(bytes + time_bytes, pose, sizeof point - time_bytes);
    return point;
  }

  std::string_view first_time() const { return first_time_; }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view first_time_;
  std::string_view rest_;
};

struct Candidate {
  Header header;
  Uuid generator_id{};
  TrajectoryPoints points;
  Stamp turn_indicators_stamp{};
  std::uint8_t turn_indicators = 0;  ///< 0 is no command, which is all that the old layout has.
};

struct GeneratorInfo {
  Uuid id{};
  std::string_view name;
};

struct Candidates {
  static constexpr const char* type = "autoware_internal_planning_msgs/msg/CandidateTrajectories";
  static constexpr const char* scored_type =
      "autoware_internal_planning_msgs/msg/ScoredCandidateTrajectories";

  std::vector<Candidate> candidates;
  std::vector<GeneratorInfo> generators;
};

/// Reads both layouts of CandidateTrajectory: from version 1.14 of its package it ends in a turn
/// indicators command. A bag need not have definitions, so the bytes decide.
class CandidatesReader {
 public:
  /// The result is valid until the next call, and as long as `message` is.
  const Candidates& read(std::string_view message);

 private:
  void read_as(bool with_turn_indicators, std::string_view message);
  TrajectoryPoints read_points(CdrReader& cdr);

  bool with_turn_indicators_ = true;  ///< The layout that fitted last.
  Candidates read_;
  std::vector<TrajectoryPoint> swapped_;  ///< The points of a message in the other byte order.
};

/// In the new layout: as CandidateTrajectories or, with a score each, ScoredCandidateTrajectories.
void write(CdrWriter& cdr, const Candidates& message, std::span<const float> scores = {});

}  // namespace trajudge::io::msg
