#include "trajudge/smooth/roughness.hpp"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "smooth/roughness.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "geometry/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::smooth::HWY_NAMESPACE {
namespace {

using trajudge::HWY_NAMESPACE::Lanes;

/// What is known of some neighbouring columns so far. Comparisons with NaN fail, which skips gaps.
struct Tally {
  struct Level {
    Lanes before;  ///< The level below, one frame earlier.
    Lanes peak;
    Lanes squares;
    Lanes count;
  };
  Lanes lowest;
  Lanes highest;
  std::array<Level, max_order> levels;

  void add(Lanes value, const std::array<double, max_order>& per_span) {
    lowest = select(value < lowest, value, lowest);
    highest = select(highest < value, value, highest);
    for (std::size_t p = 0; p < max_order; ++p) {
      Level& level = levels[p];
      const Lanes slope = (value - level.before) * Lanes(per_span[p]);
      level.before = value;
      value = slope;
      const Lanes size = select(is_number(slope), abs(slope), Lanes(0));
      level.peak = max(level.peak, size);
      level.squares += size * size;
      level.count += select(is_number(slope), Lanes(1), Lanes(0));
    }
  }

  Roughness result(std::size_t lane) const {
    Roughness roughness{lowest[lane], highest[lane]};
    for (std::size_t p = 0; p < max_order; ++p) {
      const Level& level = levels[p];
      roughness.derivative[p] = {level.peak[lane],
                                 sqrt(level.squares / max(level.count, Lanes(1)))[lane]};
    }
    return roughness;
  }
};

HWY_FLATTEN void measure_columns(std::span<const double> t, std::span<const double> values,
                                 std::span<Roughness> results) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::size_t width = results.size();
  const Tally::Level unknown{Lanes(std::nan("")), Lanes(0), Lanes(0), Lanes(0)};
  std::vector<Tally> tallies((width + Lanes::count - 1) / Lanes::count,
                             {Lanes(infinity), Lanes(-infinity), {unknown, unknown, unknown}});
  // A tally stays in registers for a block of frames.
  std::array<std::array<double, max_order>, 32> per_spans{};
  for (std::size_t first = 0; first < t.size(); first += per_spans.size()) {
    const std::size_t end = std::min(t.size(), first + per_spans.size());
    for (std::size_t k = first; k < end; ++k) {
      for (std::size_t p = 1; p <= std::min(k, max_order); ++p) {
        per_spans[k - first][p - 1] = static_cast<double>(p) / (t[k] - t[k - p]);
      }
    }
    for (std::size_t group = 0; group < tallies.size(); ++group) {
      Tally tally = tallies[group];
      for (std::size_t k = first; k < end; ++k) {
        // Spare lanes read on into the next frame, if there is one.
        const auto rest = values.subspan(k * width + group * Lanes::count);
        const auto padded = [&](std::size_t i) { return i < rest.size() ? rest[i] : 0; };
        tally.add(rest.size() >= Lanes::count ? Lanes::load(rest.data()) : Lanes::gather(padded),
                  per_spans[k - first]);
      }
      tallies[group] = tally;
    }
  }
  for (std::size_t j = 0; j < width; ++j) {
    results[j] = tallies[j / Lanes::count].result(j % Lanes::count);
  }
}

}  // namespace
}  // namespace trajudge::smooth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge::smooth {
namespace {

Spread spread_of(std::span<const Vector3> vectors) {
  double most = 0;
  double sum = 0;
  double count = 0;
  for (const Vector3& vector : vectors) {
    const double square = dot(vector, vector);
    if (std::isnan(square)) continue;
    most = std::max(most, square);
    sum += square;
    ++count;
  }
  return {std::sqrt(most), std::sqrt(sum / std::max(count, 1.0))};
}

}  // namespace

HWY_EXPORT(measure_columns);

std::vector<Roughness> measure_roughness(std::span<const double> t,
                                         std::span<const double> values) {
  std::vector<Roughness> results(t.empty() ? 0 : values.size() / t.size());
  HWY_DYNAMIC_DISPATCH(measure_columns)(t, values, results);
  return results;
}

std::array<Roughness, 2> measure_roughness(std::span<const double> t, std::span<const Pose> base) {
  std::array<std::vector<Vector3>, 2> parts;
  for (std::size_t k = 0; k + 1 < base.size(); ++k) {
    const Twist step = se3_log(between(base[k], base[k + 1]));
    parts[0].push_back(step.translation);
    parts[1].push_back(step.rotation);
  }
  std::array<Roughness, 2> results;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    auto& steps = parts[part];
    for (std::size_t p = 1; p <= max_order && !steps.empty(); ++p) {
      for (std::size_t k = 0; k < steps.size(); ++k) {
        steps[k] = static_cast<double>(p) / (t[k + p] - t[k]) * steps[k];
      }
      results[part].derivative[p - 1] = spread_of(steps);
      for (std::size_t k = 0; k + 1 < steps.size(); ++k) steps[k] = steps[k + 1] - steps[k];
      steps.pop_back();
    }
  }
  return results;
}

}  // namespace trajudge::smooth
#endif
