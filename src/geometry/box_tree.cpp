#include "trajudge/geometry/box_tree.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "geometry/local_floats.hpp"

namespace trajudge {
namespace {

/// Orders `members` so that each run of `run` of them lies close together.
void cluster(std::span<const Box2> boxes, std::span<std::uint32_t> members, std::size_t run) {
  if (members.size() <= run) return;
  const auto x = [&](std::uint32_t member) { return boxes[member].centre.x; };
  const auto y = [&](std::uint32_t member) { return boxes[member].centre.y; };
  const auto spread = [&](const auto& coordinate) {
    const auto [least, most] = std::ranges::minmax(members, {}, coordinate);
    return coordinate(most) - coordinate(least);
  };
  const std::size_t half = (members.size() + run - 1) / run / 2 * run;
  const auto middle = members.begin() + static_cast<std::ptrdiff_t>(half);
  if (spread(x) > spread(y)) {
    std::ranges::nth_element(members, middle, {}, x);
  } else {
    std::ranges::nth_element(members, middle, {}, y);
  }
  cluster(boxes, members.first(half), run);
  cluster(boxes, members.subspan(half), run);
}

/// The box around `points` along the direction in which they spread most.
Box2 fit_box(std::span<const Point2> points) {
  const Point2 mean = (1 / static_cast<double>(points.size())) *
                      std::accumulate(points.begin(), points.end(), Point2{});
  Point2 doubled_angle;
  for (const Point2 point : points)
    doubled_angle = doubled_angle + rotated(point - mean, point - mean);
  return Box2::around(points, unit_vector(std::atan2(doubled_angle.y, doubled_angle.x) / 2));
}

}  // namespace

LocalBox LocalBox::around(const Box2& box, Point2 origin) { return local_box_around(box, origin); }

BoxBlock::BoxBlock() {
  for (std::size_t lane = 0; lane < lanes_per_block; ++lane) set(lane, {});
}

void BoxBlock::set(std::size_t lane, const LocalBox& box) {
  x[lane] = box.x;
  y[lane] = box.y;
  cos[lane] = box.cos;
  sin[lane] = box.sin;
  half_length[lane] = box.half_length;
  half_width[lane] = box.half_width;
}

BoxTree::BoxTree(std::span<const Box2> boxes) {
  if (boxes.empty()) return;
  origin_ = boxes.front().centre;
  std::vector<std::uint32_t> members(boxes.size());
  std::iota(members.begin(), members.end(), 0);
  add_node(boxes, members);
}

Box2 BoxTree::add_node(std::span<const Box2> boxes, std::span<std::uint32_t> members) {
  std::size_t run = 1;
  while (run * lanes_per_block < members.size()) run *= lanes_per_block;
  if (run > 1) cluster(boxes, members, run);
  const std::size_t index = nodes_.size();
  nodes_.emplace_back().leaf = run == 1;

  std::array<Point2, 4 * lanes_per_block> corners;
  std::size_t lane = 0;
  for (; lane * run < members.size(); ++lane) {
    const auto part = members.subspan(lane * run, std::min(run, members.size() - lane * run));
    nodes_[index].children[lane] = run == 1 ? part[0] : static_cast<std::uint32_t>(nodes_.size());
    const Box2 box = run == 1 ? boxes[part[0]] : add_node(boxes, part);
    nodes_[index].boxes.set(lane, LocalBox::around(box, origin_));
    std::ranges::copy(box.corners(), &corners[4 * lane]);
  }
  return fit_box(std::span(corners).first(4 * lane));
}

}  // namespace trajudge
