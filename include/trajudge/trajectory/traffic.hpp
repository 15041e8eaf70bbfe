#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "trajudge/geometry/glide.hpp"
#include "trajudge/geometry/sweep.hpp"
#include "trajudge/trajectory/candidates.hpp"
#include "trajudge/trajectory/objects.hpp"

namespace trajudge {

/// The vehicle on a candidate's path.
struct VehiclePath {
  Stamp stamp{};
  CandidatePoints points;             ///< Screened.
  std::span<const PoseBlock> blocks;  ///< The same points, relative to `origin`.
  Point2 origin;
  Box2 footprint;  ///< In the frame of the rear axle.

  /// Fills `storage`, which needs blocks_for(points.size()) blocks.
  static VehiclePath make(Stamp stamp, const CandidatePoints& points, Point2 origin,
                          const Box2& footprint, std::span<PoseBlock> storage);

  Pose2 pose(std::size_t point) const {
    return {points.x[point], points.y[point], points.yaw[point]};
  }
  Motion step(std::size_t point) const { return Motion::between(pose(point), pose(point + 1)); }
  double duration(std::size_t point) const { return points.t[point + 1] - points.t[point]; }

  /// Its steps; or with `hold`, that many seconds straight on from each point.
  Sweep sweep(std::optional<double> hold = {}) const {
    return {blocks, origin, footprint, hold, 0, points.size() - (hold ? 0 : 1)};
  }
};

/// The moment at which the vehicle first touches an object in one of its moves.
struct Contact {
  std::size_t object = 0;    ///< Its index.
  double delay = 0;          ///< s, from the start of the move
  double closing_speed = 0;  ///< m/s, the size of the difference of their velocities
  bool from_behind = false;  ///< The object runs into the rear of a vehicle that is not reversing.
  bool ahead = false;        ///< The object's centre lies in the direction of travel.
};

/// A cycle's objects, ready for finding contacts. Searching is thread-safe and does not allocate.
class Traffic {
 public:
  /// Keeps a reference to `objects`, and reuses memory. Paths must have the same `origin`.
  /// Throws Error for an object that fails its check.
  void assign(const Objects& objects, Point2 origin);

  const Objects& objects() const { return *objects_; }

  /// The moves of `path.sweep(hold)` that may touch an object which is not `ignored`.
  void for_each_suspect(const VehiclePath& path, std::optional<double> hold, SuspectVisitor visit,
                        const ItemSet& ignored = {}) const;

  /// Settles one of them.
  std::optional<Contact> contact(const VehiclePath& path, const std::optional<double>& hold,
                                 const Suspect& suspect) const;

 private:
  void list_steps();
  std::span<const Glide> steps_of(std::size_t object) const;

  const Objects* objects_ = nullptr;
  std::vector<Glide> steps_;  ///< From each pose of each object, per second.
  std::vector<std::size_t> first_steps_;
  MovingBoxes bounds_;
};

}  // namespace trajudge
