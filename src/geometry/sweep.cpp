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
constexpr BlockColumn all_never{never, never, never, never, never, never, never, never};

/// As many as a word has bits.
constexpr std::size_t bodies_at_once = 64;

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

/// Bit i is set if box i of `block` overlaps `query`; unless `exactly`, also if only its own
/// sides part them.
template <bool exactly = true, class Block>
HWY_INLINE unsigned overlapping(const Block& block, const Boxes& query) {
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
    auto near = near_along(query, boxes);
    if constexpr (exactly) near = hn::And(near, near_along(boxes, query));
    bits |= unsigned{mask_bits(d, near)} << i;
  }
  return bits;
}

/// A block's moves as boxes that slide, grown by what turning adds.
struct alignas(32) Moves {
  BlockColumn x, y, cos, sin, half_length, half_width, dx, dy;
};

/// The moves of up to eight blocks. In its own columns is the box around those of each block.
struct alignas(32) Stretch {
  BlockColumn x, y, cos, sin, half_length, half_width;
  std::array<Moves, lanes_per_block> moves;
  std::size_t first_block;
  std::size_t blocks;

  LocalBox bounds(std::size_t k) const {
    return {x[k], y[k], cos[k], sin[k], half_length[k], half_width[k]};
  }
  std::size_t first_move(std::size_t k) const { return (first_block + k) * lanes_per_block; }
};

/// The farthest that some sliding boxes get forward, backward, left and right in a frame.
struct Extents {
  std::array<Vec, 4> farthest;

  HWY_INLINE static Extents of(const Boxes& boxes, Vec2 slide, Vec2 frame) {
    const Vec zero = hn::Zero(d);
    const Vec2 start = in_frame(boxes.centre, frame);
    const Vec2 shift = in_frame(slide, frame);
    const Vec2 half =
        joint_extents({start, frame, {zero, zero}}, boxes, in_frame(boxes.axis, frame));
    return {{half.x + start.x + hn::Max(shift.x, zero), half.x - start.x - hn::Min(shift.x, zero),
             half.y + start.y + hn::Max(shift.y, zero), half.y - start.y - hn::Min(shift.y, zero)}};
  }

  HWY_INLINE void join(const Extents& other) {
    for (std::size_t side = 0; side < farthest.size(); ++side)
      farthest[side] = hn::Max(farthest[side], other.farthest[side]);
  }

  HWY_INLINE Boxes boxes(Vec2 frame) const {
    const Vec2 middle{(farthest[0] - farthest[1]) * hn::Set(d, 0.5F),
                      (farthest[2] - farthest[3]) * hn::Set(d, 0.5F)};
    return {in_frame(middle, {frame.x, hn::Neg(frame.y)}),
            frame,
            {farthest[0] - middle.x, farthest[2] - middle.y}};
  }
};

template <class Block>
HWY_INLINE void store(const Boxes& boxes, Block& block, std::size_t i) {
  hn::Store(boxes.centre.x, d, &block.x[i]);
  hn::Store(boxes.centre.y, d, &block.y[i]);
  hn::Store(boxes.axis.x, d, &block.cos[i]);
  hn::Store(boxes.axis.y, d, &block.sin[i]);
  hn::Store(boxes.half.x, d, &block.half_length[i]);
  hn::Store(boxes.half.y, d, &block.half_width[i]);
}

/// The sweep's constants in single precision, and in the frame of what is searched.
class Mover {
 public:
  Mover(const Sweep& sweep, Point2 origin)
      : sweep_(sweep),
        shift_(local_box_around({sweep.origin}, origin)),
        body_(local_box_around(sweep.body.grown(shift_.half_length), {})),
        holds_(sweep.hold.has_value()),
        reach_(holds_ ? 0 : to_local_float(sweep.body.reach())),
        hold_(to_local_float(sweep.hold.value_or(0))) {}

  float duration(const PoseBlock& poses, std::size_t lane) const {
    return holds_ ? hold_ : poses.dt[lane];
  }
  HWY_INLINE Vec durations(const PoseBlock& poses, std::size_t i) const {
    return holds_ ? hn::Set(d, hold_) : hn::Load(d, &poses.dt[i]);
  }

  /// Takes blocks from `first_block` on, as far as the move `end`. Spare lanes repeat the last.
  HWY_INLINE void fill(std::size_t first_block, std::size_t end, Stretch& stretch) const {
    stretch.first_block = first_block;
    const std::size_t blocks = std::min(blocks_for(end) - first_block, lanes_per_block);
    stretch.blocks = blocks;
    std::array<Extents, lanes_per_block> extents;
    for (std::size_t k = 0; k < lanes_per_block; ++k) {
      const PoseBlock& poses = sweep_.blocks[first_block + std::min(k, blocks - 1)];
      stretch.cos[k] = poses.cos[lanes_per_block / 2];
      stretch.sin[k] = poses.sin[lanes_per_block / 2];
    }
    for (std::size_t k = 0; k < blocks; ++k) {
      const Vec2 frame{hn::Set(d, stretch.cos[k]), hn::Set(d, stretch.sin[k])};
      const PoseBlock& poses = sweep_.blocks[first_block + k];
      extents[k] = fill_lanes(poses, 0, frame, stretch.moves[k]);
      for (std::size_t i = lanes; i < lanes_per_block; i += lanes)
        extents[k].join(fill_lanes(poses, i, frame, stretch.moves[k]));
    }
    for (std::size_t i = 0; i < lanes_per_block; i += lanes) {
      const auto most = [&](std::size_t side) HWY_ATTR {
        return reduce_each(
            d,
            [&](std::size_t k)
                HWY_ATTR { return extents[std::min(i + k, blocks - 1)].farthest[side]; },
            [](Vec a, Vec b) HWY_ATTR { return hn::Max(a, b); });
      };
      const Vec2 frame{hn::Load(d, &stretch.cos[i]), hn::Load(d, &stretch.sin[i])};
      store(Extents{{most(0), most(1), most(2), most(3)}}.boxes(frame), stretch, i);
    }
  }

 private:
  HWY_INLINE Extents fill_lanes(const PoseBlock& poses, std::size_t i, Vec2 frame,
                                Moves& moves) const {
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
        hn::Abs(column(poses.turn)), hn::Set(d, reach_),
        (hn::Abs(x) + hn::Abs(y) + hn::Abs(dx) + hn::Abs(dy)) * hn::Set(d, margin_per_metre));
    const Boxes boxes{
        {x, y},
        {cos, sin},
        {margin + hn::Set(d, body_.half_length), margin + hn::Set(d, body_.half_width)}};
    store(boxes, moves, i);
    hn::Store(dx, d, &moves.dx[i]);
    hn::Store(dy, d, &moves.dy[i]);
    return Extents::of(boxes, {dx, dy}, frame);
  }

  const Sweep& sweep_;
  LocalBox shift_;
  LocalBox body_;
  bool holds_;
  float reach_;
  float hold_;
};

/// One box around all of a stretch, in every lane.
HWY_INLINE Boxes box_around(const Stretch& stretch) {
  const std::size_t middle = stretch.blocks / 2;
  const Vec2 frame{hn::Set(d, stretch.cos[middle]), hn::Set(d, stretch.sin[middle])};
  const Vec2 still{hn::Zero(d), hn::Zero(d)};
  Extents all = Extents::of(load(stretch, 0), still, frame);
  for (std::size_t i = lanes; i < lanes_per_block; i += lanes)
    all.join(Extents::of(load(stretch, i), still, frame));
  for (Vec& side : all.farthest) side = MaxOfLanes(d, side);
  return all.boxes(frame);
}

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

/// Bit i is set if move `first` + i is wanted, and its lane of `earliest` is a suspect.
HWY_INLINE unsigned suspects_in(const BlockColumn& earliest, std::size_t first,
                                const Sweep& sweep) {
  unsigned bits = 0;
  for (std::size_t i = 0; i < lanes_per_block; i += lanes) {
    bits |= unsigned{mask_bits(d, hn::LoadU(d, &earliest[i]) < hn::Set(d, never))} << i;
  }
  return bits & ~0U << (std::max(sweep.first, first) - first);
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
  descend(tree.nodes(), broadcast(local_box_around(query, tree.origin())),
          [&](const BoxTree::Node& leaf, std::size_t lane) { visit(leaf.children[lane]); });
}

/// A stretch's moves against the boxes of a tree.
class Passage {
 public:
  Passage(const Sweep& sweep, const Stretch& stretch, SuspectVisitor visit, std::size_t& end)
      : sweep_(sweep), stretch_(stretch), visit_(visit), end_(end) {}

  /// One descent serves all the blocks, unless it finds too much to keep.
  HWY_INLINE void search(const BoxTree& tree) const {
    struct Near {
      const BoxTree::Node* leaf;
      std::uint32_t lane;
      unsigned blocks;
    };
    std::array<Near, 64> near;
    std::size_t count = 0;
    unsigned blocks = 0;
    descend(tree.nodes(), box_around(stretch_),
            [&](const BoxTree::Node& leaf, std::size_t lane) HWY_ATTR {
              const unsigned met = overlapping(stretch_, broadcast(leaf.boxes[lane]));
              near[count % near.size()] = {&leaf, static_cast<std::uint32_t>(lane), met};
              count += met != 0 ? 1 : 0;
              blocks |= met;
            });
    for (; blocks != 0; blocks &= blocks - 1) {
      const std::size_t k = std::countr_zero(blocks);
      if (stretch_.first_move(k) >= end_) return;
      if (count >= near.size()) {
        descend(tree.nodes(), broadcast(stretch_.bounds(k)),
                [&](const BoxTree::Node& leaf, std::size_t lane) HWY_ATTR { test(k, leaf, lane); });
        continue;
      }
      for (const Near& box : std::span(near).first(count)) {
        if ((box.blocks >> k & 1U) != 0) test(k, *box.leaf, box.lane);
      }
    }
  }

 private:
  HWY_INLINE void test(std::size_t k, const BoxTree::Node& leaf, std::size_t lane) const {
    const Moves& moves = stretch_.moves[k];
    BlockColumn earliest;
    for (std::size_t i = 0; i < lanes_per_block; i += lanes) {
      const Vec2 shift{hn::Neg(hn::Load(d, &moves.dx[i])), hn::Neg(hn::Load(d, &moves.dy[i]))};
      hn::StoreU(first_overlap(load(moves, i), broadcast(leaf.boxes[lane]), shift, hn::Zero(d),
                               hn::Set(d, 1)),
                 d, &earliest[i]);
    }
    const std::size_t first = stretch_.first_move(k);
    for (unsigned bits = suspects_in(earliest, first, sweep_); bits != 0; bits &= bits - 1) {
      const std::size_t i = std::countr_zero(bits);
      if (first + i >= end_) break;
      end_ = visit_({leaf.children[lane], first + i, earliest[i]});
    }
  }

  const Sweep& sweep_;
  const Stretch& stretch_;
  SuspectVisitor visit_;
  std::size_t& end_;
};

void search_fixed(const Sweep& sweep, const BoxTree& tree, SuspectVisitor visit) {
  const Mover mover(sweep, tree.origin());
  std::size_t end = sweep.end;
  Stretch stretch;
  for (std::size_t block = sweep.first / lanes_per_block; block * lanes_per_block < end;
       block += lanes_per_block) {
    mover.fill(block, end, stretch);
    Passage(sweep, stretch, visit, end).search(tree);
  }
}

/// One block's moves against moving bodies.
class Encounter {
 public:
  HWY_INLINE Encounter(const Mover& mover, const PoseBlock& poses, const Moves& moves, float start,
                       const MovingBoxes& moving)
      : moves_(moves), moving_(moving), slice_duration_(static_cast<float>(moving.slice_duration)) {
    for (std::size_t i = 0; i < lanes_per_block; i += lanes) {
      const Vec duration = hn::Max(mover.durations(poses, i), hn::Set(d, 1e-9F));
      hn::StoreU(hn::Load(d, &poses.t[i]) + hn::Set(d, start), d, &time_[i]);
      hn::StoreU(duration, d, &duration_[i]);
    }
    const float until = poses.t.back() + start + mover.duration(poses, lanes_per_block - 1);
    time_margin_ = 1e-5F + margin_per_metre * (std::abs(start) + std::abs(until));
    const auto slice_at =
        [&, last = static_cast<float>(static_cast<int>(moving.slices) - 1)](float time) {
          return static_cast<int>(std::min(std::max(time / slice_duration_, 0.0F), last));
        };
    first_slice_ = slice_at(poses.t.front() + start + time_margin_);
    last_slice_ = std::max(first_slice_, slice_at(until - time_margin_));
  }

  /// Bit i is set if a move may touch body `first` + i; only then is `earliest[i]` filled.
  HWY_INLINE std::uint64_t search(const LocalBox& bounds, std::size_t first, std::uint64_t wanted,
                                  std::array<BlockColumn, bodies_at_once>& earliest) const {
    std::uint64_t found = 0;
    for (int slice = first_slice_; slice <= last_slice_; ++slice) {
      std::uint64_t near = near_bodies(bounds, first, slice) & wanted;
      if (near == 0) continue;
      const Slice times = times_in(slice);
      for (; near != 0; near &= near - 1) {
        const std::size_t k = std::countr_zero(near);
        const MovingBoxes::Sliding& sliding = moving_.sliding[(first + k) * moving_.slices + slice];
        const BlockColumn& before = (found >> k & 1U) != 0 ? earliest[k] : all_never;
        bool meets = false;
        for (std::size_t i = 0; i < lanes_per_block; i += lanes) {
          const Vec least = hn::Min(hn::LoadU(d, &before[i]), overlap_in(times, sliding, i));
          hn::StoreU(least, d, &earliest[k][i]);
          meets |= !hn::AllFalse(d, least < hn::Set(d, never));
        }
        found |= std::uint64_t{meets} << k;
      }
    }
    return found;
  }

 private:
  /// For each move: the slice's age at its start, and the fractions of it that lie in the slice.
  struct Slice {
    BlockColumn age, from, to;
  };

  HWY_INLINE std::uint64_t near_bodies(const LocalBox& bounds, std::size_t first, int slice) const {
    const std::size_t groups = blocks_for(std::min(moving_.bodies - first, bodies_at_once));
    const BoxBlock* swept = &moving_.swept[first / lanes_per_block * moving_.slices + slice];
    const Boxes query = broadcast(bounds);
    std::uint64_t bits = 0;
    for (std::size_t group = groups; group-- > 0;)
      bits = bits << lanes_per_block | overlapping<false>(swept[group * moving_.slices], query);
    return bits;
  }

  HWY_INLINE Slice times_in(int slice) const {
    const bool ends = slice + 1 < static_cast<int>(moving_.slices);
    Slice times;
    for (std::size_t i = 0; i < lanes_per_block; i += lanes) {
      const Vec age =
          hn::LoadU(d, &time_[i]) - hn::Set(d, static_cast<float>(slice) * slice_duration_);
      const Vec pace = hn::Set(d, 1) / hn::LoadU(d, &duration_[i]);
      const Vec end = (hn::Set(d, slice_duration_ + time_margin_) - age) * pace;
      hn::StoreU(age, d, &times.age[i]);
      hn::StoreU(hn::Max(hn::Zero(d), (hn::Set(d, -time_margin_) - age) * pace), d, &times.from[i]);
      hn::StoreU(ends ? hn::Min(hn::Set(d, 1), end) : hn::Set(d, 1), d, &times.to[i]);
    }
    return times;
  }

  HWY_INLINE Vec overlap_in(const Slice& times, const MovingBoxes::Sliding& sliding,
                            std::size_t i) const {
    const Vec age = hn::LoadU(d, &times.age[i]);
    const Vec2 velocity{hn::Set(d, sliding.vx), hn::Set(d, sliding.vy)};
    Boxes other = broadcast(sliding.box);
    other.centre = {hn::MulAdd(age, velocity.x, other.centre.x),
                    hn::MulAdd(age, velocity.y, other.centre.y)};
    const Vec duration = hn::LoadU(d, &duration_[i]);
    const Vec2 shift{hn::MulSub(duration, velocity.x, hn::Load(d, &moves_.dx[i])),
                     hn::MulSub(duration, velocity.y, hn::Load(d, &moves_.dy[i]))};
    return first_overlap(load(moves_, i), other, shift, hn::LoadU(d, &times.from[i]),
                         hn::LoadU(d, &times.to[i]));
  }

  BlockColumn time_, duration_;
  const Moves& moves_;
  const MovingBoxes& moving_;
  float slice_duration_;
  float time_margin_;
  int first_slice_;
  int last_slice_;
};

void search_moving(const Sweep& sweep, double start, const MovingBoxes& moving,
                   SuspectVisitor visit, const ItemSet& ignored) {
  const Mover mover(sweep, moving.origin);
  std::size_t end = moving.bodies == 0 ? 0 : sweep.end;
  Stretch stretch;
  const std::size_t first_block = sweep.first / lanes_per_block;
  for (std::size_t block = first_block; block * lanes_per_block < end; ++block) {
    const std::size_t k = (block - first_block) % lanes_per_block;
    if (k == 0) mover.fill(block, end, stretch);
    const Encounter encounter(mover, sweep.blocks[block], stretch.moves[k], to_local_float(start),
                              moving);
    const auto meet = [&](std::size_t body, const BlockColumn& earliest) HWY_ATTR {
      const std::size_t first = block * lanes_per_block;
      for (unsigned bits = suspects_in(earliest, first, sweep); bits != 0; bits &= bits - 1) {
        const std::size_t i = std::countr_zero(bits);
        if (first + i >= end || ignored.contains(body)) return;
        end = visit({body, first + i, earliest[i]});
      }
    };
    for (std::size_t first = 0; first < moving.bodies; first += bodies_at_once) {
      std::array<BlockColumn, bodies_at_once> earliest;
      std::uint64_t bits =
          encounter.search(stretch.bounds(k), first, ~ignored.bits_from(first), earliest);
      for (; bits != 0; bits &= bits - 1)
        meet(first + std::countr_zero(bits), earliest[std::countr_zero(bits)]);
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
                      SuspectVisitor visit, const ItemSet& ignored) {
  HWY_DYNAMIC_DISPATCH(search_moving)(sweep, start, moving, visit, ignored);
}

}  // namespace trajudge
#endif
