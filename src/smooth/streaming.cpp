#include "trajudge/smooth/streaming.hpp"

#include <fmt/format.h>

#include "smooth/gaps.hpp"
#include "smooth/stream_engine.hpp"
#include "trajudge/base/error.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "smooth/streaming.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "geometry/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::smooth::HWY_NAMESPACE {
namespace {

using trajudge::HWY_NAMESPACE::Lanes;

class LaneEngine final : public StreamEngine {
 public:
  LaneEngine(const Penalty& penalty, std::size_t width, std::size_t lag)
      : penalty_(penalty), stages_(lag + 1), laws_((lag + 1) * (width / Lanes::count)) {
    for (std::size_t j = 0; j < width; j += Lanes::count) groups_.push_back({});
  }

  HWY_FLATTEN void push(const Stage& stage, std::span<const double> joints) override {
    newest_ = (newest_ + 1) % stages_.size();
    stages_[newest_] = stage;
    Levels<Lanes> weight;
    for (std::size_t p = 1; p <= max_order; ++p) weight[p] = Lanes(penalty_[p] * stage.share[p]);
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      Group& group = groups_[i];
      Law& law = laws_[newest_ * groups_.size() + i];
      const Lanes y = Lanes::load(&joints[i * Lanes::count]);
      weight[0] = select(is_number(y), Lanes(1), Lanes(0));
      law.gain = group.curvature.step_back(stage, weight, penalty_[3] == 0);
      law.free_jerk = pull_back(group.slope, stage, law.gain, Lanes(0));
      group.slope.x -= select(is_number(y), y, Lanes(0));
    }
  }

  HWY_FLATTEN void look_back(std::size_t age, std::span<double> joints) override {
    for (Group& group : groups_) group.state = group.curvature.best_state(group.slope);
    for (std::size_t slot = newest_; age > 0;
         --age, slot = (slot == 0 ? stages_.size() : slot) - 1) {
      const Stage stage = stages_[slot];
      const Law* law = &laws_[slot * groups_.size()];
      for (Group& group : groups_) {
        advance(group.state, stage, law->gain, law->free_jerk);
        ++law;
      }
    }
    for (std::size_t i = 0; i < groups_.size(); ++i)
      groups_[i].state.x.store(&joints[i * Lanes::count]);
  }

 private:
  struct Group {
    Curvature<Lanes> curvature;
    State<Lanes> slope;
    State<Lanes> state;
  };
  struct Law {
    Gain<Lanes> gain;
    Lanes free_jerk;
  };

  Penalty penalty_;
  std::vector<Group> groups_;
  std::vector<Stage> stages_;  ///< Rings of the newest frames.
  std::vector<Law> laws_;
  std::size_t newest_ = 0;
};

std::unique_ptr<StreamEngine> make_engine(const Penalty& penalty, std::size_t width,
                                          std::size_t lag) {
  return std::make_unique<LaneEngine>(penalty, width, lag);
}

}  // namespace
}  // namespace trajudge::smooth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge::smooth {

HWY_EXPORT(make_engine);

StreamingSmoother::StreamingSmoother(const StreamingOptions& options) : options_(options) {
  if (options.joint_count == 0 || !(options.rate_hz > 0) || options.lag > 1'000'000) {
    throw Error(
        "a stream needs joints, a frame rate above 0 and a lag of at most a million frames");
  }
  for (const std::size_t j : options.continuous) {
    if (j >= options.joint_count) throw Error(fmt::format("there is no joint {} to unwrap", j));
  }
  const double step = 1 / options.rate_hz;
  const Penalty penalty =
      to_penalty(weights_for_cutoff(options.cutoff_hz, options.order, step), step);
  constexpr std::size_t padding = StreamEngine::padding;
  const std::size_t width = (options.joint_count + padding - 1) / padding * padding;
  engine_ = HWY_DYNAMIC_DISPATCH(make_engine)(penalty, width, options.lag);
  stamps_.resize(std::max(options.lag, max_order) + 1);
  input_.resize(width);
  output_.resize(width);
  last_seen_.assign(options.joint_count, std::nan(""));
}

StreamingSmoother::StreamingSmoother(StreamingSmoother&&) noexcept = default;
StreamingSmoother& StreamingSmoother::operator=(StreamingSmoother&&) noexcept = default;
StreamingSmoother::~StreamingSmoother() = default;

std::optional<SmoothedFrame> StreamingSmoother::push(double t, std::span<const double> joints) {
  const auto earlier = [&](std::size_t frames) {
    return stamps_[(count_ - frames) % stamps_.size()];
  };
  if (joints.size() != options_.joint_count) {
    throw Error(fmt::format("frame {}: has {} joints, not {}", count_, joints.size(),
                            options_.joint_count));
  }
  if (!std::isfinite(t) || (count_ > 0 && t <= earlier(1))) {
    throw Error(fmt::format("frame {}: its time is {} s, but time must rise", count_, t));
  }
  Stage stage;
  for (std::size_t order = 1; order <= std::min(count_, max_order); ++order) {
    stage.reach(order, (t - earlier(order)) * options_.rate_hz);
  }
  stamps_[count_++ % stamps_.size()] = t;
  for (std::size_t j = 0; j < joints.size(); ++j)
    input_[j] = std::isfinite(joints[j]) ? joints[j] : std::nan("");
  for (const std::size_t j : options_.continuous) {
    if (!std::isnan(last_seen_[j])) input_[j] = unwrapped(input_[j], last_seen_[j]);
  }
  for (std::size_t j = 0; j < joints.size(); ++j) {
    if (!std::isnan(input_[j])) last_seen_[j] = input_[j];
  }
  engine_->push(stage, input_);
  return look_back(options_.lag);
}

std::optional<SmoothedFrame> StreamingSmoother::look_back(std::size_t age) {
  if (age >= count_ || age > options_.lag) return std::nullopt;
  engine_->look_back(age, output_);
  // A joint that has never been seen is not known to be at zero.
  for (std::size_t j = 0; j < last_seen_.size(); ++j) {
    if (std::isnan(last_seen_[j])) output_[j] = last_seen_[j];
  }
  return SmoothedFrame{stamps_[(count_ - 1 - age) % stamps_.size()],
                       std::span(output_).first(options_.joint_count)};
}

}  // namespace trajudge::smooth
#endif
