#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "trajudge/trajectory/candidates.hpp"
#include "trajudge/trajectory/centerline.hpp"
#include "trajudge/trajectory/objects.hpp"
#include "trajudge/trajectory/road.hpp"
#include "trajudge/trajectory/vehicle.hpp"

namespace trajudge::replay {

/// Where the vehicle really went: the middle of its rear axle, in the map frame.
struct DrivenPath {
  std::vector<double> t;  ///< s from the cycle's stamp, rising
  std::vector<double> x;
  std::vector<double> y;

  void add(double time, Point2 position) {
    t.push_back(time);
    x.push_back(position.x);
    y.push_back(position.y);
  }
};

/// What a planner's selector sees at one moment.
struct Cycle {
  Stamp stamp{};
  CandidateBatch candidates;
  std::optional<EgoState> ego;
  /// Null without a route. The pointer stays the same for as long as the route does.
  std::shared_ptr<const Centerline> centerline;
  std::shared_ptr<const Road> road;        ///< Likewise.
  std::shared_ptr<const Objects> objects;  ///< Null if they are unknown, or were not read.
  std::optional<double> speed_limit;       ///< m/s, besides those of the road
  std::optional<Stamp> ego_stamp;          ///< When `ego` was measured, if not at `stamp`.
  DrivenPath driven;                       ///< Empty if it is unknown, or was not read.

  /// Whether a candidate is left for the validator to grade.
  bool lacks_risks() const {
    return std::ranges::any_of(candidates.view().info,
                               [](const CandidateInfo& info) { return !info.risk; });
  }
};

/// A stream of cycles, such as a log or a generated drive.
class CycleSource {
 public:
  virtual ~CycleSource() = default;

  /// Overwrites `cycle` with the next one, reusing its memory. False at the end.
  virtual bool next(Cycle& cycle) = 0;
};

}  // namespace trajudge::replay
