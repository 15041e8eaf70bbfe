#include "critics/dwb/outline.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "critics/dwb/outline.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

void place_vertices(const GridFrame& map, Point2 position, Point2 heading,
                    const std::vector<double>& forward, const double* left, std::int32_t* columns,
                    std::int32_t* rows) {
  const Doubles d;
  const hn::Rebind<std::int32_t, Doubles> whole;
  const auto cos = hn::Set(d, heading.x);
  const auto sin = hn::Set(d, heading.y);
  const auto side = hn::Set(d, map.resolution);
  for (std::size_t i = 0; i < forward.size(); i += lanes_of<Doubles>) {
    const auto a = hn::LoadU(d, &forward[i]);
    const auto b = hn::LoadU(d, left + i);
    const auto x = (hn::Set(d, position.x) + a * cos - b * sin - hn::Set(d, map.origin.x)) / side;
    const auto y = (hn::Set(d, position.y) + a * sin + b * cos - hn::Set(d, map.origin.y)) / side;
    const auto on_map = hn::And(hn::And(x >= hn::Zero(d), x < hn::Set(d, map.width)),
                                hn::And(y >= hn::Zero(d), y < hn::Set(d, map.height)));
    hn::StoreU(hn::DemoteTo(whole, hn::IfThenElse(on_map, x, hn::Set(d, -1))), whole, columns + i);
    hn::StoreU(hn::DemoteTo(whole, y), whole, rows + i);
  }
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(place_vertices);

namespace critics {

Outline::Outline(const Footprint& footprint, const GridFrame& map)
    : edges_(footprint.vertices().size()) {
  const std::vector<Point2>& vertices = footprint.vertices();
  std::vector<double> lengths;
  for (std::size_t i = 0; i < edges_; ++i) {
    lengths.push_back(norm(vertices[(i + 1) % edges_] - vertices[i]) / map.resolution);
  }
  for (std::size_t i = 0; i < edges_ || i % 4 != 0; ++i) {
    x_.push_back(vertices[i % edges_].x);
    y_.push_back(vertices[i % edges_].y);
  }
  column_.resize(x_.size());
  row_.resize(x_.size());

  // Rounding both ends to cells changes a length by less than √2.
  constexpr double rounding = 1.5;
  line_ends_ = CellBox{{}, 1, 1}.grown(static_cast<int>(std::ranges::max(lengths) + rounding));
  lines_.resize(line_ends_.size());
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    const Cell to = line_ends_.cell_of(i);
    const double length = norm({1.0 * to.x, 1.0 * to.y});
    if (std::ranges::any_of(lengths,
                            [&](double edge) { return std::abs(edge - length) < rounding; })) {
      lines_[i] = add_line(to, map.width);
    }
  }
}

Outline::Line Outline::add_line(Cell to, int map_width) {
  const auto first = static_cast<std::uint32_t>(offsets_.size());
  const int along_x = to.x < 0 ? -1 : 1;
  const int along_y = to.y < 0 ? -map_width : map_width;
  const bool x_is_long = std::abs(to.x) >= std::abs(to.y);
  const auto [across, steps] = std::minmax({std::abs(to.x), std::abs(to.y)});
  for (int k = 0; k <= steps; ++k) {
    const int aside = steps == 0 ? 0 : (steps / 2 + k * across) / steps;
    offsets_.push_back(x_is_long ? k * along_x + aside * along_y : k * along_y + aside * along_x);
  }
  while (offsets_.size() % 4 != 0) offsets_.push_back(offsets_.back());
  return {first, static_cast<std::uint32_t>(offsets_.size())};
}

int Outline::cost(const Costmap& map, Point2 position, Point2 heading) {
  HWY_DYNAMIC_DISPATCH(place_vertices)
  (map, position, heading, x_, y_.data(), column_.data(), row_.data());
  int highest = 0;
  for (std::size_t edge = 0; edge < edges_; ++edge) {
    const std::size_t next = edge + 1 == edges_ ? 0 : edge + 1;
    const Cell from{column_[edge], row_[edge]};
    if (from.x < 0 || column_[next] < 0) {
      contact_ = {"footprint_off_map"};
      return -1;
    }
    const Line line = lines_[line_ends_.index_of({column_[next] - from.x, row_[next] - from.y})];
    const std::uint8_t* start = map.row(from.y) + from.x;
    const std::int32_t* first = &offsets_[line.first];
    const std::int32_t* end = offsets_.data() + line.end;
    for (const std::int32_t* at = first; at != end; at += 4) {
      const int four = std::max(std::max<int>(start[at[0]], start[at[1]]),
                                std::max<int>(start[at[2]], start[at[3]]));
      highest = std::max(highest, four);
    }
    if (highest >= lethal_cost) {
      const std::uint8_t* hit =
          start + *std::find_if(first, end, [&](int at) { return start[at] >= lethal_cost; });
      contact_ = {*hit == lethal_cost ? "obstacle" : "unknown",
                  map.box().cell_of(hit - map.cells.data())};
      return -1;
    }
  }
  return highest;
}

}  // namespace critics
}  // namespace trajudge
#endif
