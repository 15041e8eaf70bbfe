#include "critics/episodes/verdict.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace trajudge::critics {
namespace {

double duration_of(const Episode& episode) { return to_seconds(episode.end - episode.start); }

/// Those runs that meet a condition, to look up by time.
class Timeline {
 public:
  template <class Condition>
  Timeline(const std::vector<Run>& runs, const Condition& condition) {
    for (const Run& run : runs) {
      if (condition(run)) runs_.push_back(&run);
    }
    std::ranges::sort(runs_, {}, end_of);
  }

  /// How many of their swings fall between `from` and `to`.
  double swings_between(Stamp from, Stamp to) const {
    double swings = 0;
    for (auto run = std::ranges::lower_bound(runs_, from, {}, end_of);
         run != runs_.end() && (*run)->first.stamp < to; ++run) {
      const Stamp shared = std::min(end_of(*run), to) - std::max((*run)->first.stamp, from);
      swings += 2 * to_seconds(shared) / std::max((*run)->period(), 1e-9);
    }
    return swings;
  }

 private:
  static Stamp end_of(const Run* run) { return run->last.stamp; }

  std::vector<const Run*> runs_;
};

/// Whether the run is a few legs forward and back that serve a purpose, as in parking.
bool changes_gear(const Run& run) {
  return run.axis == Axis::x && !run.oscillates && run.period() > 1.5 &&
         run.travel > 0.05 * run.swings;
}

/// Whether odometry shows that the robot does not do what this run of commands says.
bool is_ignored(const Run& command, const Timeline& motion, double resolution) {
  const auto samples =
      static_cast<double>(command.last.place.odometry_count - command.first.place.odometry_count);
  if (samples == 0) return false;

  // Swings can be too uneven to tell from noise, and still add up to what was commanded.
  const Place& from = command.first.place;
  const Place& to = command.last.place;
  const Axis axis = command.axis;
  const double undone =
      to.covered[axis] - from.covered[axis] - std::abs(to.net[axis] - from.net[axis]);
  const double wanted = command.travel - std::abs(command.net_travel);
  if (undone > 0.8 * wanted && undone < 1.2 * wanted) return false;

  constexpr std::chrono::milliseconds lag{500};
  const double followed = motion.swings_between(command.first.stamp, command.last.stamp + lag);
  if (followed >= command.swings / 4) return false;
  // Odometry that is too slow or too noisy proves nothing, but no robot follows the quickest flips.
  const bool visible =
      samples >= 2 * command.swings && command.travel > 2 * resolution * command.swings;
  return visible || command.period() < 0.4;
}

EpisodeKind kind_of_motion(const Run& run) {
  // The critic's default distance: it stops a dither, and lets a shuttle go on.
  constexpr double longest_dither = 0.05;
  if (run.under_way()) return EpisodeKind::weave;
  if (run.axis == Axis::theta) return EpisodeKind::wag;
  return run.travel > longest_dither * run.swings ? EpisodeKind::shuttle : EpisodeKind::dither;
}

Episode episode_of(const Run& run, EpisodeKind kind) {
  const Pose2& from = run.first.place.pose;
  const Pose2& to = run.last.place.pose;
  return {.start = run.first.stamp,
          .end = run.last.stamp,
          .axis = run.axis,
          .kind = kind,
          .flips = run.flips,
          .period = run.period(),
          .amplitude = run.peak / run.swings,
          .travel = run.travel / run.swings,
          .net_progress = norm(to.position() - from.position()),
          .net_turn = to.yaw - from.yaw,
          .commanded = run.signal == Signal::command};
}

/// Which of two that coincide speaks for both: the longer, with a lead for the likelier cause.
/// Turning swings a sensor sideways, for example, and commands are counted more exactly.
double weight_of(const Episode& episode) {
  const double axis = Twist{1.5, 1, 1.25}[episode.axis];
  const double source = episode.kind == EpisodeKind::chatter ? 0.95 : 1.6;
  return duration_of(episode) * axis * (episode.commanded ? source : 1);
}

bool coincide(const Episode& a, const Episode& b) {
  const double shared = to_seconds(std::min(a.end, b.end) - std::max(a.start, b.start));
  return shared >= (a.axis == b.axis ? 0 : std::min(duration_of(a), duration_of(b)) / 2);
}

void absorb(Episode& main, Episode other) {
  if (weight_of(other) > weight_of(main)) std::swap(main, other);
  other.other_axes.push_back(other.axis);
  for (const Axis axis : other.other_axes) {
    if (axis != main.axis && std::ranges::count(main.other_axes, axis) == 0) {
      main.other_axes.push_back(axis);
    }
  }
  std::ranges::sort(main.other_axes);
}

}  // namespace

std::vector<Episode> episodes_of(const std::vector<Run>& runs, const Twist& resolution) {
  const Timeline gears(runs, changes_gear);
  std::vector<Episode> found;
  for (const Axis axis : axes) {
    const Timeline motion(
        runs, [&](const Run& run) { return run.axis == axis && run.signal != Signal::command; });
    for (const Run& run : runs) {
      if (run.axis != axis || !run.oscillates) continue;
      // Steering changes sides once or twice with each change of gear.
      const double legs = gears.swings_between(run.first.stamp, run.last.stamp);
      if (axis != Axis::x && run.swings < 3 * legs) continue;
      const bool chatters =
          run.signal == Signal::command && is_ignored(run, motion, resolution[axis]);
      found.push_back(episode_of(run, chatters ? EpisodeKind::chatter : kind_of_motion(run)));
    }
  }

  const auto order = [](const Episode& one) {
    return std::tuple(one.start, one.axis, one.commanded);
  };
  std::ranges::sort(found, {}, order);
  std::vector<Episode> merged;
  for (const Episode& episode : found) {
    // Episodes of one axis never overlap, so only the last few can reach this one.
    const auto recent = merged.end() - std::min(std::ssize(merged), std::ssize(axes));
    const auto same = std::find_if(recent, merged.end(),
                                   [&](const Episode& other) { return coincide(other, episode); });
    if (same == merged.end()) {
      merged.push_back(episode);
    } else {
      absorb(*same, episode);
    }
  }
  std::ranges::sort(merged, {}, order);
  return merged;
}

}  // namespace trajudge::critics
