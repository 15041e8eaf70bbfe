#pragma once

#include <memory>
#include <span>
#include <vector>

#include "trajudge/rank/parameters.hpp"
#include "trajudge/replay/ranked_cycle.hpp"
#include "trajudge/report/film.hpp"

// One cycle of a ranking on a page. `order` lists its candidates by merit.
namespace trajudge::report {

/// How many candidates have a row in the listing.
inline constexpr std::size_t listed_candidates = 40;

/// The candidates with their penalties and metrics, and why the winner beat each.
Listing candidate_listing(const replay::RankedCycle& step, std::span<const std::size_t> order,
                          const rank::RankerParameters& parameters);

/// The ego position, or else the start of a valid candidate.
std::optional<Point2> position_in(const replay::RankedCycle& step);

/// The vehicle, objects, candidates and findings from above.
std::vector<Layer> scene_layers(const replay::RankedCycle& step, std::span<const std::size_t> order,
                                const Vehicle& vehicle);

/// The road and the route. Of a large map it takes the part around the vehicle.
class RoadBackdrop {
 public:
  /// The same pointer for as long as it serves.
  std::shared_ptr<const std::vector<Layer>> around(const replay::Cycle& cycle, Point2 position);

 private:
  std::shared_ptr<const Road> road_;
  std::shared_ptr<const Centerline> route_;
  std::optional<Point2> cut_around_;
  std::shared_ptr<const std::vector<Layer>> layers_;
};

}  // namespace trajudge::report
