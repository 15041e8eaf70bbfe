#include "trajudge/geometry/sweep.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "geometry/local_floats.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/sweep.cpp"
#include <hwy/foreach_target.h>

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

constexpr Floats d;
constexpr std::size_t lanes = lanes_of<Floats>;
using Vec = hn::Vec<Floats>;

/// As the fraction of a move.
constexpr float never = 2;

struct Vec2 {
  Vec x;
  Vec y;
};

HWY_INLINE Vec2 in_frame(Vec2 point, Vec2 axis) {
  return {hn::MulAdd(point.x, axis.x, point.y * axis.y),
          hn::NegMulAdd(point.x, axis.y, point.y * axis.x)};
}

/// A box in each lane.
struct Boxes {
  Vec2 centre;
  Vec2 axis;
  Vec2 half;
};

HWY_INLINE Boxes broadcast(const LocalBox& box) {
  return {{hn::Set(d, box.x), hn::Set(d, box.y)},
          {hn::Set(d, box.cos), hn::Set(d, box.sin)},
          {hn::Set(d, box.half_length), hn::Set(d, box.half_width)}};
}

template <class Block>
HWY_INLINE Boxes load(const Block& block, std::size_t i) {
  return {{hn::Load(d, &block.x[i]), hn::Load(d, &block.y[i])},
          {hn::Load(d, &block.cos[i]), hn::Load(d, &block.sin[i])},
          {hn::Load(d, &block.half_length[i]), hn::Load(d, &block.half_width[i])}};
}

/// How far the centres may be apart along the axes of `own` while the two boxes overlap.
HWY_INLINE Vec2 joint_extents(const Boxes& own, const Boxes& other, Vec2 turn) {
  const Vec cos = hn::Abs(turn.x);
  const Vec sin = hn::Abs(turn.y);
  return {hn::MulAdd(other.half.x, cos, hn::MulAdd(other.half.y, sin, own.half.x)),
          hn::MulAdd(other.half.x, sin, hn::MulAdd(other.half.y, cos, own.half.y))};
}

/// Bit i is set if box i of `block` overlaps `query`.
HWY_INLINE unsigned overlapping(const BoxBlock& block, const Boxes& query) {
  unsigned bits = 0;
  for (std::size_t i = 0; i < lanes_per_block; i += lanes) {
    const Boxes boxes = load(block, i);
    const Vec2 offset{boxes.centre.x - query.centre.x, boxes.centre.y - query.centre.y};
    const Vec2 turn = in_frame(boxes.axis, query.axis);
    const auto near_along = [&](const Boxes& own, const Boxes& other) HWY_ATTR {
      const Vec2 local = in_frame(offset, own.axis);
      const Vec2 limit = joint_extents(own, other, turn);
      return hn::And(hn::Abs(local.x) <= limit.x, hn::Abs(local.y) <= limit.y);
    };
    bits |= unsigned{mask_bits(d, hn::And(near_along(boxes, query), near_along(query, boxes)))}
            << i;
  }
  return bits;
}

/// A block's moves as boxes that slide, grown by what turning adds.
struct alignas(32) Moves {
  BlockColumn x, y, cos, sin, half_length, half_width, dx, dy;
  LocalBox bounds;
};

/// The sweep's constants in single precision, and in the frame of what is searched.
class Mover {
 public:
  Mover(const Sweep& sweep, Point2 origin)
      : shift_(LocalBox::around({sweep.origin}, origin)),
        body_(LocalBox::around(sweep.body.grown(shift_.half_length), {})),
        reach_(to_local_float(sweep.body.reach())),
        holds_(sweep.hold.has_value()),
        hold_(to_local_float(sweep.hold.value_or(0))) {}

  float duration(const PoseBlock& poses, std::size_t lane) const {
    return holds_ ? hold_ : poses.dt[lane];
  }
  HWY_INLINE Vec durations(const PoseBlock& poses, std::size_t i) const {
    return holds_ ? hn::Set(d, hold_) : hn::Load(d, &poses.dt[i]);
  }

  HWY_INLINE void fill(const PoseBlock& poses, Moves& moves) const {
    const float cos = poses.cos[lanes_per_block / 2];
    const float sin = poses.sin[lanes_per_block / 2];
    const Vec2 frame{hn::Set(d, cos), hn::Set(d, sin)};
    // The farthest that any move gets forward, backward, left and right in that frame.
    std::array<Vec, 4> farthest;
    farthest.fill(hn::Set(d, -hwy::HighestValue<float>()));
    for (std::size_t i = 0; i < lanes_per_block; i += lanes) {
      fill_lanes(poses, i, moves);
      const Boxes boxes = load(moves, i);
      const Vec2 start = in_frame(boxes.centre, frame);
      const Vec2 shift = in_frame({hn::Load(d, &moves.dx[i]), hn::Load(d, &moves.dy[i])}, frame);
      const Vec zero = hn::Zero(d);
      const Vec2 half =
          joint_extents({start, frame, {zero, zero}}, boxes, in_frame(boxes.axis, frame));
      farthest[0] = hn::Max(farthest[0], half.x + start.x + hn::Max(shift.x, zero));
      farthest[1] = hn::Max(farthest[1], half.x - start.x - hn::Min(shift.x, zero));
      farthest[2] = hn::Max(farthest[2], half.y + start.y + hn::Max(shift.y, zero));
      farthest[3] = hn::Max(farthest[3], half.y - start.y - hn::Min(shift.y, zero));
    }
    const auto most = [&](std::size_t side)
                          HWY_ATTR { return hn::GetLane(MaxOfLanes(d, farthest[side])); };
    const float along = (most(0) - most(1)) / 2;
    const float across = (most(2) - most(3)) / 2;
    moves.bounds = {along * cos - across * sin,
                    along * sin + across * cos,
                    cos,
                    sin,
                    most(0) - along,
                    most(2) - across};
  }

 private:
  HWY_INLINE void fill_lanes(const PoseBlock& poses, std::size_t i, Moves& moves) const {
    const auto column = [&](const BlockColumn& values) HWY_ATTR { return hn::Load(d, &values[i]); };
    const Vec cos = column(poses.cos);
    const Vec sin = column(poses.sin);
    const Vec2 offset = in_frame({hn::Set(d, body_.x), hn::Set(d, body_.y)}, {cos, hn::Neg(sin)});
    const Vec x = column(poses.x) + hn::Set(d, shift_.x) + offset.x;
    const Vec y = column(poses.y) + hn::Set(d, shift_.y) + offset.y;
    const Vec travel = column(poses.v) * hn::Set(d, hold_);
    const Vec dx = holds_ ? travel * cos : column(poses.dx);
    const Vec dy = holds_ ? travel * sin : column(poses.dy);
    const Vec margin = hn::MulAdd(
        hn::Abs(column(poses.turn)), hn::Set(d, holds_ ? 0 : reach_),
        (hn::Abs(x) + hn::Abs(y) + hn::Abs(dx) + hn::Abs(dy)) * hn::Set(d, margin_per_metre));
    hn::Store(x, d, &moves.x[i]);
    hn::Store(y, d, &moves.y[i]);
    hn::Store(cos, d, &moves.cos[i]);
    hn::Store(sin, d, &moves.sin[i]);
    hn::Store(margin + hn::Set(d, body_.half_length), d, &moves.half_length[i]);
    hn::Store(margin + hn::Set(d, body_.half_width), d, &moves.half_width[i]);
    hn::Store(dx, d, &moves.dx[i]);
    hn::Store(dy, d, &moves.dy[i]);
  }

  LocalBox shift_;
  LocalBox body_;
  float reach_;
  bool holds_;
  float hold_;
};

/// The first fraction between `from` and `to` at which `other`, sliding by `shift`, overlaps
/// `own`; or `never`.
HWY_INLINE Vec first_overlap(const Boxes& own, const Boxes& other, Vec2 shift, Vec from, Vec to) {
  const Vec2 offset{other.centre.x - own.centre.x, other.centre.y - own.centre.y};
  const Vec2 turn = in_frame(other.axis, own.axis);
  const auto keep_within = [&](Vec start, Vec rate, Vec limit) HWY_ATTR {
    const Vec slowness = hn::Set(d, 1) / hn::Max(hn::Abs(rate), hn::Set(d, 1e-9F));
    const Vec ahead = hn::Xor(start, hn::And(rate, hn::SignBit(d)));
    from = hn::Max(from, (hn::Neg(limit) - ahead) * slowness);
    to = hn::Min(to, (limit - ahead) * slowness);
  };
  const auto along_axes = [&](const Boxes& first, const Boxes& second) HWY_ATTR {
    const Vec2 start = in_frame(offset, first.axis);
    const Vec2 rate = in_frame(shift, first.axis);
    const Vec2 limit = joint_extents(first, second, turn);
    keep_within(start.x, rate.x, limit.x);
    keep_within(start.y, rate.y, limit.y);
  };
  along_axes(own, other);
  along_axes(other, own);
  return hn::IfThenElse(from <= to, from, hn::Set(d, never));
}

/// Passes on the lanes of `earliest` that are suspects, and returns the new `end`.
HWY_INLINE std::size_t report(const BlockColumn& earliest, std::size_t item, std::size_t first,
                              const Sweep& sweep, std::size_t end, SuspectVisitor visit) {
  unsigned bits = 0;
  for (std::size_t i = 0; i < lanes_per_block; i += lanes) {
    bits |= unsigned{mask_bits(d, hn::LoadU(d, &earliest[i]) < hn::Set(d, never))} << i;
  }
  for (; bits != 0; bits &= bits - 1) {
    const std::size_t lane = std::countr_zero(bits);
    if (first + lane >= end) break;
    if (first + lane >= sweep.first) end = visit({item, first + lane, earliest[lane]});
  }
  return end;
}

/// Calls `found(leaf, lane)` for each box of the tree that overlaps `query`.
template <class Found>
HWY_INLINE void descend(std::span<const BoxTree::Node> nodes, const Boxes& query,
                        const Found& found) {
  constexpr std::size_t max_levels = 11;  // for 2³² boxes
  std::array<std::uint32_t, max_levels * lanes_per_block> pending;
  pending[0] = 0;
  for (std::size_t count = nodes.empty() ? 0 : 1; count > 0;) {
    const BoxTree::Node& node = nodes[pending[--count]];
    for (unsigned bits = overlapping(node.boxes, query); bits != 0; bits &= bits - 1) {
      const std::size_t lane = std::countr_zero(bits);
      if (node.leaf) {
        found(node, lane);
      } else {
        pending[count++] = node.children[lane];
      }
    }
  }
}

void search_tree(const BoxTree& tree, const Box2& query, FunctionRef<void(std::size_t)> visit) {
  descend(tree.nodes(), broadcast(LocalBox::around(query, tree.origin())),
          [&](const BoxTree::Node& leaf, std::size_t lane) { visit(leaf.children[lane]); });
}

void search_fixed(const Sweep& sweep, const BoxTree& tree, SuspectVisitor visit) {
  const Mover mover(sweep, tree.origin());
  std::size_t end = sweep.end;
  for (std::size_t block = sweep.first / lanes_per_block; block * lanes_per_block < end; ++block) {
    Moves moves;
    mover.fill(sweep.blocks[block], moves);
    const auto test = [&](const BoxTree::Node& leaf, std::size_t lane) HWY_ATTR {
      BlockColumn earliest;
      for (std::size_t i = 0; i < lanes_per_block; i += lanes) {
        const Vec2 shift{hn::Neg(hn::Load(d, &moves.dx[i])), hn::Neg(hn::Load(d, &moves.dy[i]))};
        hn::StoreU(first_overlap(load(moves, i), broadcast(leaf.boxes[lane]), shift, hn::Zero(d),
                                 hn::Set(d, 1)),
                   d, &earliest[i]);
      }
      end = report(earliest, leaf.children[lane], block * lanes_per_block, sweep, end, visit);
    };
    descend(tree.nodes(), broadcast(moves.bounds), test);
  }
}

/// One block's moves against moving bodies.
class Encounter {
 public:
  HWY_INLINE Encounter(const Mover& mover, const PoseBlock& poses, float start,
                       const MovingBoxes& moving)
      : moving_(moving), slice_duration_(static_cast<float>(moving.slice_duration)) {
    mover.fill(poses, moves_);
    for (std::size_t i = 0; i < lanes_per_block; i += lanes) {
      const Vec duration = hn::Max(mover.durations(poses, i), hn::Set(d, 1e-9F));
      hn::StoreU(hn::Load(d, &poses.t[i]) + hn::Set(d, start), d, &time_[i]);
      hn::StoreU(duration, d, &duration_[i]);
      hn::StoreU(hn::Set(d, 1) / duration, d, &pace_[i]);
    }
    const float until = time_.back() + mover.duration(poses, lanes_per_block - 1);
    time_margin_ = 1e-5F + margin_per_metre * (std::abs(start) + std::abs(until));
    const auto slice_at = [&](float time) {
      return static_cast<std::size_t>(
          std::clamp(time / slice_duration_, 0.0F, static_cast<float>(moving.slices - 1)));
    };
    first_slice_ = slice_at(time_.front() + time_margin_);
    last_slice_ = std::max(first_slice_, slice_at(until - time_margin_));
  }

  /// Bit i is set if body i of that group comes near.
  HWY_INLINE unsigned near_bodies(std::size_t group) const {
    const Boxes bounds = broadcast(moves_.bounds);
    unsigned bits = 0;
    for (std::size_t slice = first_slice_; slice <= last_slice_; ++slice) {
      bits |= overlapping(moving_.swept[group * moving_.slices + slice], bounds);
    }
    return bits;
  }

  HWY_INLINE BlockColumn earliest_overlaps(std::size_t body) const {
    BlockColumn earliest;
    for (std::size_t i = 0; i < lanes_per_block; i += lanes) {
      Vec least = hn::Set(d, never);
      for (std::size_t slice = first_slice_; slice <= last_slice_; ++slice) {
        least =
            hn::Min(least, overlap_in(slice, moving_.sliding[body * moving_.slices + slice], i));
      }
      hn::StoreU(least, d, &earliest[i]);
    }
    return earliest;
  }

 private:
  HWY_INLINE Vec overlap_in(std::size_t slice, const MovingBoxes::Sliding& sliding,
                            std::size_t i) const {
    const Vec age =
        hn::LoadU(d, &time_[i]) - hn::Set(d, static_cast<float>(slice) * slice_duration_);
    const Vec2 velocity{hn::Set(d, sliding.vx), hn::Set(d, sliding.vy)};
    Boxes other = broadcast(sliding.box);
    other.centre = {hn::MulAdd(age, velocity.x, other.centre.x),
                    hn::MulAdd(age, velocity.y, other.centre.y)};
    const Vec duration = hn::LoadU(d, &duration_[i]);
    const Vec2 shift{hn::MulSub(duration, velocity.x, hn::Load(d, &moves_.dx[i])),
                     hn::MulSub(duration, velocity.y, hn::Load(d, &moves_.dy[i]))};
    const Vec pace = hn::LoadU(d, &pace_[i]);
    const Vec from = hn::Max(hn::Zero(d), (hn::Set(d, -time_margin_) - age) * pace);
    Vec to = hn::Set(d, 1);
    if (slice + 1 < moving_.slices) {
      to = hn::Min(to, (hn::Set(d, slice_duration_ + time_margin_) - age) * pace);
    }
    return first_overlap(load(moves_, i), other, shift, from, to);
  }

  Moves moves_;
  BlockColumn time_, duration_, pace_;
  const MovingBoxes& moving_;
  float slice_duration_;
  float time_margin_;
  std::size_t first_slice_;
  std::size_t last_slice_;
};

void search_moving(const Sweep& sweep, double start, const MovingBoxes& moving,
                   SuspectVisitor visit) {
  const Mover mover(sweep, moving.origin);
  std::size_t end = moving.bodies == 0 ? 0 : sweep.end;
  for (std::size_t block = sweep.first / lanes_per_block; block * lanes_per_block < end; ++block) {
    const Encounter encounter(mover, sweep.blocks[block], to_local_float(start), moving);
    for (std::size_t group = 0; group < blocks_for(moving.bodies); ++group) {
      for (unsigned bits = encounter.near_bodies(group); bits != 0; bits &= bits - 1) {
        const std::size_t body = group * lanes_per_block + std::countr_zero(bits);
        end = report(encounter.earliest_overlaps(body), body, block * lanes_per_block, sweep, end,
                     visit);
      }
    }
  }
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(search_tree);
HWY_EXPORT(search_fixed);
HWY_EXPORT(search_moving);

void BoxTree::for_each_near(const Box2& query, FunctionRef<void(std::size_t)> visit) const {
  HWY_DYNAMIC_DISPATCH(search_tree)(*this, query, visit);
}

void for_each_suspect(const Sweep& sweep, const BoxTree& fixed, SuspectVisitor visit) {
  HWY_DYNAMIC_DISPATCH(search_fixed)(sweep, fixed, visit);
}

void for_each_suspect(const Sweep& sweep, double start, const MovingBoxes& moving,
                      SuspectVisitor visit) {
  HWY_DYNAMIC_DISPATCH(search_moving)(sweep, start, moving, visit);
}

}  // namespace trajudge
#endif
