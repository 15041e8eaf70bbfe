#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/base/parameters.hpp"
#include "trajudge/base/registry.hpp"
#include "trajudge/trajectory/road.hpp"
#include "trajudge/trajectory/traffic.hpp"
#include "trajudge/trajectory/vehicle.hpp"
#include "trajudge/validate/result.hpp"

namespace trajudge::validate {

/// What is known of a cycle besides its candidates. Any of it may be missing.
struct Scene {
  std::optional<EgoState> ego;
  const Objects* objects = nullptr;  ///< Null means unknown, and an empty list that there are none.
  std::shared_ptr<const Road> road;  ///< Keep the pointer for as long as the road is the same.
  std::optional<double> speed_limit;  ///< m/s; it holds besides those of the road.
};

/// What holds for all the candidates of a cycle. It stays valid until the cycle ends.
struct CheckContext {
  const Scene& scene;
  const CandidateBatchView& candidates;  ///< As given, the invalid ones too.
  const Traffic* traffic;                ///< Null without objects.
  Point2 origin;                         ///< Of every path's blocks; it is near the vehicle.
};

/// A value for each point, taken over a window that begins there; 0 where no window fits.
struct Series {
  std::span<const float> values;
  float least = 0;
  float most = 0;
};

/// In SI units. Turning left is positive.
struct Kinematics {
  Series speed;
  Series acceleration;  ///< Of the forward speed.
  Series jerk;
  Series lateral_acceleration;
  Series yaw_rate;
  Series steering;
  Series steering_rate;
};

/// A valid candidate.
struct CheckedCandidate {
  const CandidateInfo& info;
  VehiclePath path;
  Kinematics kinematics;
};

/// Adds a finding if `series` leaves the range from `low` to `high`. It has the time at which that
/// first happens, and the value that lies farthest out.
void check_range(const CheckedCandidate& candidate, const Series& series, double low, double high,
                 Rule rule, RiskLevel risk, std::vector<Finding>& findings);

/// Looks for one kind of trouble in candidates.
class Check {
 public:
  virtual ~Check() = default;

  /// Called once a cycle, before run(). It adds an entry, without its `check`, for each input that
  /// it lacks. After an entry without a `rule`, run() is not called.
  virtual void prepare(const CheckContext& /*context*/, std::vector<NotRun>& /*not_run*/) {}

  /// Appends what it finds. Several threads may be here at once, each with a list of its own.
  virtual void run(const CheckedCandidate& candidate, std::vector<Finding>& findings) const = 0;
};

/// What a check is made from. Keep copies, not these.
struct CheckSetup {
  std::string_view name;
  const Vehicle& vehicle;
  ParameterReader& reader;

  /// The parameter `validator.NAME.LEAF`, which must not be negative.
  double limit(std::string_view leaf, double fallback) const;
};

using CheckRegistry = Registry<Check, const CheckSetup&>;

/// A registry of the built-in checks, to which you can add your own.
CheckRegistry builtin_checks();

}  // namespace trajudge::validate
