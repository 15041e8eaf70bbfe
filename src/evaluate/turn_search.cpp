// The orientations go into a tree of balls, so that a query visits only the leaves that reach the
// wanted shell around it. |a·b| = cos(θ/2) turns each comparison of angles into a dot product.

#include "evaluate/turn_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/interruption.hpp"
#include "trajudge/base/error.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "evaluate/turn_search.cpp"
#include <hwy/foreach_target.h>

#include "geometry/simd-inl.hpp"

#ifndef TRAJUDGE_TURN_SEARCH_TYPES
#define TRAJUDGE_TURN_SEARCH_TYPES
namespace trajudge::evaluate {
namespace {

constexpr std::size_t leaf_size = 64;

/// A range of |a·b|.
struct Band {
  double low = 0;
  double high = 0;
};

/// Unused places hold NaN, which is in no band.
struct Leaf {
  std::array<double, leaf_size> x, y, z, w;
  std::array<std::uint32_t, leaf_size> poses;
};

}  // namespace
}  // namespace trajudge::evaluate
#endif

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

/// A bit for each entry of the leaf that lies in the band around `q`.
std::uint64_t entries_in_band(const evaluate::Leaf& leaf, const Quaternion& q,
                              evaluate::Band band) {
  constexpr Doubles d;
  std::uint64_t bits = 0;
  for (std::size_t k = 0; k < evaluate::leaf_size; k += lanes_of<Doubles>) {
    auto dots = hn::LoadU(d, &leaf.x[k]) * hn::Set(d, q.x);
    dots = hn::MulAdd(hn::LoadU(d, &leaf.y[k]), hn::Set(d, q.y), dots);
    dots = hn::MulAdd(hn::LoadU(d, &leaf.z[k]), hn::Set(d, q.z), dots);
    dots = hn::Abs(hn::MulAdd(hn::LoadU(d, &leaf.w[k]), hn::Set(d, q.w), dots));
    const auto within = hn::And(dots >= hn::Set(d, band.low), dots <= hn::Set(d, band.high));
    bits |= std::uint64_t{mask_bits(d, within)} << k;
  }
  return bits;
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {
namespace {
HWY_EXPORT(entries_in_band);
const auto& band_kernel() { return HWY_DYNAMIC_DISPATCH(entries_in_band); }
}  // namespace

namespace evaluate {
namespace {

/// Far more than rounding can move a dot product.
constexpr double slack = 1e-13;

Band band_of(double least, double most, double widening) {
  return {most >= std::numbers::pi ? -1 : std::cos(most / 2) - widening,
          least <= 0 ? 2 : std::cos(least / 2) + widening};
}

bool is_within(const Quaternion& a, const Quaternion& b, Band band) {
  const double closeness = std::abs(dot(a, b));
  return closeness >= band.low && closeness <= band.high;
}

class TurnTree {
 public:
  TurnTree(const PoseSeries& poses, double least, double most)
      : poses_(poses), least_(least), most_(most) {
    std::vector<Entry> entries(poses.size());
    for (std::uint32_t i = 0; i < entries.size(); ++i) {
      const Quaternion q = poses.orientation(i);
      entries[i] = {scaled(q, q.w < 0 ? -1.0 : 1.0), i};
    }
    build(entries);
  }

  /// Appends the poses after `i` that are in the shell around it, in any order.
  void find_partners(std::size_t i, std::vector<std::uint32_t>& partners) const {
    const Quaternion q = poses_.orientation(i);
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      if (node.last_pose <= i || !is_within(q, node.centre, node.reach)) {
        at = node.after;
        continue;
      }
      if (++at != node.after) continue;
      const Leaf& leaf = leaves_[node.leaf];
      for (std::uint64_t bits = band_kernel()(leaf, q, possible_); bits != 0; bits &= bits - 1) {
        const std::uint32_t j = leaf.poses[static_cast<std::size_t>(std::countr_zero(bits))];
        if (j > i && is_partner(q, poses_.orientation(j))) partners.push_back(j);
      }
    }
  }

 private:
  struct Entry {
    Quaternion q;
    std::uint32_t pose = 0;
  };

  /// Its children follow it directly.
  struct Node {
    Quaternion centre;
    Band reach;  ///< Where a query must be, seen from the centre, for the ball to meet its shell.
    std::uint32_t last_pose = 0;
    std::size_t after = 0;  ///< The next node outside its subtree.
    std::size_t leaf = 0;
  };

  bool is_partner(const Quaternion& a, const Quaternion& b) const {
    if (is_within(a, b, certain_)) return true;
    const double angle = geodesic_angle(a, b);
    return angle >= least_ && angle <= most_;
  }

  Node bounding_ball(std::span<const Entry> entries) const {
    Node node{.centre = entries[entries.size() / 2].q, .leaf = leaves_.size()};
    double closeness = 1;
    for (const Entry& entry : entries) {
      closeness = std::min(closeness, std::abs(dot(entry.q, node.centre)));
      node.last_pose = std::max(node.last_pose, entry.pose);
    }
    const double radius = 2 * std::acos(closeness - slack);
    node.reach = band_of(least_ - radius, most_ + radius, slack);
    return node;
  }

  static double Quaternion::* widest_axis(std::span<const Entry> entries) {
    const auto width = [&](double Quaternion::* axis) {
      const auto [low, high] = std::ranges::minmax_element(
          entries, {}, [&](const Entry& entry) { return entry.q.*axis; });
      return high->q.*axis - low->q.*axis;
    };
    return std::ranges::max({&Quaternion::x, &Quaternion::y, &Quaternion::z, &Quaternion::w}, {},
                            width);
  }

  void add_leaf(std::span<const Entry> entries) {
    Leaf& leaf = leaves_.emplace_back();
    leaf.w.fill(std::nan(""));
    for (std::size_t k = 0; k < entries.size(); ++k) {
      const auto& [q, pose] = entries[k];
      leaf.x[k] = q.x;
      leaf.y[k] = q.y;
      leaf.z[k] = q.z;
      leaf.w[k] = q.w;
      leaf.poses[k] = pose;
    }
  }

  void build(std::span<Entry> entries) {
    const auto axis = widest_axis(entries);
    const std::size_t half = entries.size() / 2;
    std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const Entry& entry) { return entry.q.*axis; });
    const std::size_t at = nodes_.size();
    nodes_.push_back(bounding_ball(entries));
    if (entries.size() <= leaf_size) {
      add_leaf(entries);
    } else {
      build(entries.first(half));
      build(entries.subspan(half));
    }
    nodes_[at].after = nodes_.size();
  }

  const PoseSeries& poses_;
  double least_;
  double most_;
  Band possible_ = band_of(least_, most_, slack);
  Band certain_ = band_of(least_, most_, -slack);
  std::vector<Node> nodes_;
  std::vector<Leaf> leaves_;
};

/// Orders distinct indices below 64·marks.size() and leaves the marks clear. Marking them and
/// reading the marks back is the faster way unless they are very sparse.
void sort_distinct(std::vector<std::uint32_t>& indices, std::vector<std::uint64_t>& marks) {
  if (16 * indices.size() < marks.size()) {
    std::ranges::sort(indices);
    return;
  }
  for (const std::uint32_t index : indices) marks[index / 64] |= std::uint64_t{1} << (index % 64);
  indices.clear();
  for (std::uint32_t word = 0; word < marks.size(); ++word) {
    for (std::uint64_t& bits = marks[word]; bits != 0; bits &= bits - 1) {
      indices.push_back(64 * word + static_cast<std::uint32_t>(std::countr_zero(bits)));
    }
  }
}

}  // namespace

std::vector<IndexPair> pairs_turned_by(const PoseSeries& poses, double least, double most) {
  const TurnTree tree(poses, least, most);
  std::vector<std::uint32_t> partners;

  // A sample of the queries tells how much room the pairs need, or that they are too many.
  const std::size_t stride = poses.size() / 128 + 1;
  std::size_t expected = 0;
  for (std::size_t i = stride / 2; i < poses.size(); i += stride) {
    partners.clear();
    tree.find_partners(i, partners);
    expected += partners.size() * stride;
  }
  const auto require_few = [&](std::size_t count) {
    if (count <= max_pairs) return;
    throw Error(
        fmt::format("{}: has more than {} million pairs at that angle; lower --delta_tol, "
                    "or thin the poses with --downsample",
                    poses.name, max_pairs / 1'000'000));
  };
  require_few(expected * 3 / 4);
  std::vector<IndexPair> pairs;
  pairs.reserve(expected * 5 / 4);
  std::vector<std::uint64_t> marks(poses.size() / 64 + 1);
  for (std::size_t i = 0; i < poses.size(); ++i) {
    if (i % 16 == 0) allow_interruption();
    partners.clear();
    tree.find_partners(i, partners);
    sort_distinct(partners, marks);
    require_few(pairs.size() + partners.size());
    for (const std::uint32_t j : partners) pairs.push_back(IndexPair::of(i, j));
  }
  return pairs;
}

}  // namespace evaluate
}  // namespace trajudge
#endif
