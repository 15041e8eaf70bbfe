#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "trajudge/rank/metric.hpp"

namespace trajudge::rank {

/// The point nearest to the ego position among those within 10 m that head within 90° of it.
/// The number of points if there is none.
std::size_t find_anchor(const CandidatePoints& points, const EgoState& ego);

/// Whether there is such a point, which is quicker to tell.
bool has_anchor(const CandidatePoints& points, const EgoState& ego);

/// How many floats make_local_path() needs for each point.
inline constexpr std::size_t local_path_storage_per_point = 3;

/// Screened points relative to `origin`, held in `storage`.
LocalPath make_local_path(const CandidatePoints& points, Point2 origin, std::span<float> storage);

/// Samples candidates into columns that it owns.
class Resampler {
 public:
  struct Shape {
    std::size_t candidates;
    std::size_t total_points;
    std::size_t samples;
    std::size_t stride;
    double resolution;
  };

  struct Columns {
    std::vector<float> paths, x, y, yaw, arc_length;
    std::vector<std::int32_t> step;
    std::vector<double> fraction, scratch;
  };

  /// Makes room for batches of up to this shape.
  void reserve(const Shape& shape);

  /// Fills in each candidate's `path`. The batch is valid until the next call. `upcoming` are the
  /// points that will be wanted next; they are only brought into the cache.
  MetricBatch resample(std::span<SampledCandidate> candidates, Point2 origin,
                       const CandidatePoints& upcoming);

 private:
  Shape shape_{};
  Columns columns_;
};

/// Lengthens `buffer` to at least `size`.
template <class T>
void grow(std::vector<T>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size);
}

}  // namespace trajudge::rank
