#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "trajudge/replay/cycle.hpp"
#include "trajudge/replay/sampler.hpp"
#include "trajudge/trajectory/poses.hpp"

namespace trajudge::replay {

/// Where a vehicle's rear axle was, one Sampler::time_step apart.
struct Track {
  Stamp start{};
  std::vector<Pose2> poses;
};

/// The track of a scenario's obstacle, as if it had the shape of `vehicle`. It has no poses unless
/// the obstacle is a recorded car.
Track track_of(const Obstacle& obstacle, const Vehicle& vehicle);

/// One for each stretch of timed poses without a gap.
std::vector<Track> tracks_of(const PoseSeries& poses);

/// An open loop: at each pose of a track, the sampler's candidates and the path really driven.
/// The route leads along the lanes to where the driver was some seconds later. Poses that are on no
/// lane or in reverse give no cycle.
class RecordedDrive : public CycleSource {
 public:
  /// Keeps references to `scenario`, which must not hold the driver, and to `track`.
  RecordedDrive(const Scenario& scenario, std::shared_ptr<const Road> road, const Track& track,
                const Vehicle& vehicle, double horizon);

  bool next(Cycle& cycle) override;

  /// From 0 to 1.
  double progress() const;

 private:
  CarState state() const;
  void find_way(const CarState& car);

  const Scenario& scenario_;
  std::shared_ptr<const Road> road_;
  const Track& track_;
  Vehicle vehicle_;
  double horizon_;  ///< s
  Sampler sampler_;
  std::optional<Guide> guide_;
  std::shared_ptr<const Centerline> centerline_;
  std::size_t now_ = 0;         ///< An index into the track.
  std::size_t next_route_ = 0;  ///< Likewise.
};

}  // namespace trajudge::replay
