#include "evaluate/error_kernel.hpp"

namespace trajudge::evaluate {

void measure_errors(const MatchedPoses& poses, std::span<const IndexPair> pairs, std::size_t first,
                    std::size_t count, bool logarithm, ErrorChunk& chunk) {
  for (std::size_t k = 0; k < count; ++k) {
    const auto take = [&](const PoseSeries& series) {
      if (pairs.empty()) return series.pose(first + k);
      return between(series.pose(pairs[first + k].from), series.pose(pairs[first + k].to));
    };
    const Pose reference = take(poses.reference);
    const Pose estimate = take(poses.estimate);
    const Pose error = between(reference, estimate);
    Twist twist = se3_log(error);
    if (!logarithm)
      twist.translation =
          pairs.empty() ? estimate.translation - reference.translation : error.translation;
    const auto axes = twist.to_array();
    for (std::size_t a = 0; a < 6; ++a) chunk.axes[a][k] = axes[a];
    chunk.distance[k] = norm(twist.translation);
    chunk.angle[k] = norm(twist.rotation);
    chunk.half_sine[k] = norm(error.rotation.vector());
  }
}

}  // namespace trajudge::evaluate
