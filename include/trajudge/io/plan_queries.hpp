#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "trajudge/base/function_ref.hpp"
#include "trajudge/base/warnings.hpp"
#include "trajudge/critics/twist.hpp"
#include "trajudge/geometry/pose2.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge::io {

struct QueryRecord {
  Pose2 pose;
  critics::Twist velocity;
  std::vector<Pose2> plan;
  bool plan_is_global = false;  ///< It has yet to be cut to the local plan.
  Pose2 goal;
  std::optional<Stamp> stamp;  ///< With one, the query continues the run of the one before.
  bool new_plan = false;
};

/// Passes each query of a JSON or JSON Lines file to `take`, with the share of the file that is
/// read. Puts "FILE:LINE: " before any Error from it.
void read_plan_queries(const std::filesystem::path& path, Warnings& warnings,
                       FunctionRef<void(const QueryRecord&, double progress)> take);

}  // namespace trajudge::io
