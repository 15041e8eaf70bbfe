#pragma once

#include <random>
#include <string>
#include <vector>

#include "trajudge/rank/wrapper.hpp"

namespace trajudge::rank::testing {

struct Scene {
  CandidateBatch candidates;
  EgoState ego;
};

/// Cycles of a drive on one route.
struct Drive {
  Centerline centerline;
  std::vector<Scene> scenes;
};

/// A winding route with ragged candidates that weave, brake, reverse and have uneven times.
Drive random_drive(unsigned seed, std::size_t candidates = 20, std::size_t cycles = 6);

/// A straight plan at a steady speed, from (0, y) along the x axis, with points 0.1 s apart.
PointColumns<double> add_straight(CandidateBatch& batch, double y = 0, double speed = 10,
                                  CandidateInfo info = {}, std::size_t points = 81);

/// A safe candidate of the planner that has no source penalty.
CandidateInfo safe_info(double stamp = 0);

std::vector<RankerResult> rank_all(const Drive& drive, int threads = 1,
                                   const ParameterTree& parameters = {});

}  // namespace trajudge::rank::testing
