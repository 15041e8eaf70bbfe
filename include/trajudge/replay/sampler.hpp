#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "trajudge/base/parameters.hpp"
#include "trajudge/replay/guide.hpp"
#include "trajudge/trajectory/candidates.hpp"
#include "trajudge/trajectory/vehicle.hpp"

namespace trajudge::replay {

/// How briskly a manoeuvre is driven.
struct DrivingStyle {
  double acceleration = 1.6;  ///< m/s², at most
  double deceleration = 2.5;  ///< m/s², at most
  double jerk = 2.5;          ///< m/s³, at most
  double gain = 0.9;          ///< 1/s: the acceleration asked for each m/s that is missing
  double preview = 1.3;       ///< s: how far ahead the steering aims
};

/// What one candidate aims for.
struct Manoeuvre {
  enum class Side : std::int8_t { right = -1, own = 0, left = 1 };

  std::string id;
  std::string generator;
  Side lane = Side::own;  ///< As seen from the guide.
  double speed = 1;       ///< A share of the guide's top speed.
  double nudge = 0;       ///< m to the left of the lane's middle
  DrivingStyle style;
};

/// 340 manoeuvres: lane keeping and changes at 16 speeds in three styles, and stops. The last is
/// the hardest stop.
std::vector<Manoeuvre> default_manoeuvres();

/// The ranker's parameters under which those drive well.
ParameterTree driving_preset();

struct CarState {
  EgoState ego;
  double acceleration = 0;  ///< m/s²
  double curvature = 0;     ///< 1/m, to the left
  double arc_length = 0;    ///< m, along the guide; Guide::locate() finds it
};

/// Makes candidates by driving a kinematic bicycle under each manoeuvre, within the vehicle's
/// limits.
class Sampler {
 public:
  static constexpr double time_step = 0.1;  ///< s
  static constexpr std::size_t points = 51;
  static constexpr double horizon = time_step * (points - 1);

  explicit Sampler(const Vehicle& vehicle,
                   std::vector<Manoeuvre> manoeuvres = default_manoeuvres());

  /// Replaces the content of `batch`. It leaves out changes to lanes that are not there.
  void sample(const Guide& guide, const CarState& car, Stamp stamp, CandidateBatch& batch);

  /// Where a candidate of the last batch has the car one step later.
  const CarState& first_step(std::size_t candidate) const { return first_steps_.at(candidate); }

 private:
  double wheel_base_;
  double tightest_;  ///< The largest curvature.
  std::vector<Manoeuvre> manoeuvres_;
  CandidateInfo info_;
  std::vector<CarState> first_steps_;
};

}  // namespace trajudge::replay
