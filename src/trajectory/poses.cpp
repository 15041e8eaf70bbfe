#include "trajudge/trajectory/poses.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "trajudge/trajectory/interpolation.hpp"

namespace trajudge {

void PoseSeries::push_back(const Pose& pose) {
  x.push_back(pose.translation.x);
  y.push_back(pose.translation.y);
  z.push_back(pose.translation.z);
  qx.push_back(pose.rotation.x);
  qy.push_back(pose.rotation.y);
  qz.push_back(pose.rotation.z);
  qw.push_back(pose.rotation.w);
}

void PoseSeries::keep(std::span<const std::size_t> indices) {
  if (std::ranges::equal(indices, std::views::iota(std::size_t{0}, size()))) return;
  // Rising indices never reach back to a place that has been overwritten.
  const bool in_place = std::ranges::adjacent_find(indices, std::greater_equal{}) == indices.end();
  const auto gather = [&]<class Value>(std::vector<Value>& column) {
    if (column.empty()) return;
    const std::vector<Value> copy = in_place ? std::vector<Value>() : column;
    const std::vector<Value>& from = in_place ? column : copy;
    column.resize(std::max(column.size(), indices.size()));
    for (std::size_t i = 0; i < indices.size(); ++i) column[i] = from[indices[i]];
    column.resize(indices.size());
  };
  for (std::vector<double>* column : {&x, &y, &z, &qx, &qy, &qz, &qw, &times}) gather(*column);
  gather(stamps);
  gather(frames);
  gather(covariances);
}

std::vector<double> PoseSeries::step_lengths() const {
  std::vector<double> lengths(size());
  for (std::size_t i = 1; i < size(); ++i) lengths[i] = norm(position(i) - position(i - 1));
  return lengths;
}

std::vector<double> PoseSeries::path_lengths() const {
  std::vector<double> lengths = step_lengths();
  std::partial_sum(lengths.begin(), lengths.end(), lengths.begin());
  return lengths;
}

Pose PoseSeries::at_time(double time) const {
  if (time <= times.front()) return pose(0);
  if (time >= times.back()) return pose(size() - 1);
  const auto [step, fraction] = locate(times, time);
  return interpolate(pose(step), pose(step + 1), fraction);
}

Pose interpolate(const Pose& a, const Pose& b, double fraction) {
  return {a.translation + fraction * (b.translation - a.translation),
          a.rotation * so3_exp(fraction * so3_log(inverse(a.rotation) * b.rotation))};
}

}  // namespace trajudge
