#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "trajudge/base/function_ref.hpp"
#include "trajudge/base/warnings.hpp"
#include "trajudge/geometry/se3.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge {

struct PoseCovariance {
  Matrix3 position;     ///< m², in the world frame
  Matrix3 orientation;  ///< rad², in the body frame
};

/// Poses T_world_body in order, one column per quantity. Either `times` or `frames` orders them.
struct PoseSeries {
  std::string name;         ///< For messages.
  std::string world_frame;  ///< Its id, if it came from a bag.
  std::vector<double> x, y, z;
  std::vector<double> qx, qy, qz, qw;  ///< Of unit length.
  /// Seconds, never falling. Poses are matched by these, so that ties fall as in other tools.
  std::vector<double> times;
  std::vector<Stamp> stamps;  ///< The same moments exactly, for writing; may be empty.
  std::vector<std::int64_t> frames;
  /// Set if `frames` merely count the rows of the source: how many it had.
  std::optional<std::size_t> source_rows;
  std::vector<PoseCovariance> covariances;  ///< May be empty.
  bool has_orientations = true;             ///< Otherwise each is the identity.

  std::size_t size() const { return x.size(); }
  bool timed() const { return !times.empty(); }

  Vector3 position(std::size_t i) const { return {x[i], y[i], z[i]}; }
  Quaternion orientation(std::size_t i) const { return {qx[i], qy[i], qz[i], qw[i]}; }
  Pose pose(std::size_t i) const { return {position(i), orientation(i)}; }
  Stamp stamp(std::size_t i) const {
    return stamps.empty() ? stamp_from_seconds(times[i]) : stamps[i];
  }

  void set_position(std::size_t i, const Vector3& position) {
    x[i] = position.x;
    y[i] = position.y;
    z[i] = position.z;
  }
  void set_orientation(std::size_t i, const Quaternion& orientation) {
    qx[i] = orientation.x;
    qy[i] = orientation.y;
    qz[i] = orientation.z;
    qw[i] = orientation.w;
  }
  void set_pose(std::size_t i, const Pose& pose) {
    set_position(i, pose.translation);
    set_orientation(i, pose.rotation);
  }

  /// Appends to the seven columns of the pose only.
  void push_back(const Pose& pose);

  /// Leaves the poses at `indices`, in that order. They may repeat.
  void keep(std::span<const std::size_t> indices);

  /// The distance from each pose's predecessor, in m; 0 for the first.
  std::vector<double> step_lengths() const;

  /// The distance travelled up to each pose, in m.
  std::vector<double> path_lengths() const;

  /// The pose at `time`; beyond either end, that end.
  Pose at_time(double time) const;
};

/// `fraction` of the way from `a` to `b`: in a straight line, and by the shortest turn.
Pose interpolate(const Pose& a, const Pose& b, double fraction);

/// Makes a sound series of poses as they come from a file, a bag or an array.
class PoseCollector {
 public:
  /// Names the place of an `origin`, such as "FILE:LINE".
  using Locate = FunctionRef<std::string(std::size_t origin)>;

  explicit PoseCollector(std::string name, std::size_t expected_poses = 0);

  /// They leave out a pose with a value that is not finite or a quaternion of zeros, and then
  /// return false. `origin` is the caller's number for it.
  bool add(std::size_t origin, const std::optional<Stamp>& stamp, double seconds, const Pose& pose);
  bool add_frame(std::size_t origin, std::int64_t frame, const Pose& pose);

  /// For the pose that was added last.
  void add_covariance(const PoseCovariance& covariance) {
    series_.covariances.push_back(covariance);
  }

  /// Normalises the quaternions, and sorts poses that are merely out of order. Throws Error if
  /// there is none, if time starts again, or if so many share a stamp that the stamps must have
  /// lost their digits.
  PoseSeries finish(Locate locate, Warnings& warnings) &&;

 private:
  bool add_pose(std::size_t origin, const Pose& pose, bool usable);

  PoseSeries series_;
  std::size_t expected_poses_;
  std::vector<std::size_t> origins_;
  std::size_t dropped_ = 0;
  std::size_t first_dropped_ = 0;
};

}  // namespace trajudge
