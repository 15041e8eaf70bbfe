#include "critics/episodes/loop_timing.hpp"

#include <algorithm>
#include <cmath>

namespace trajudge::critics {

void CommandIntervals::add(double seconds, bool moving) {
  constexpr double longest_interval = 10;  // s; after that the controller was not running
  if (seconds > longest_interval) return;
  if (moving) {
    moving_ = {moving_.count + 1, moving_.seconds + seconds};
    longest_ = std::max(longest_, seconds);
  }
  if (seconds <= 0) return;
  Bin& bin = bins_[static_cast<std::size_t>(50 * std::log(std::max(1.0, seconds * 1e4)))];
  bin = {bin.count + 1, bin.seconds + seconds};
}

void CommandIntervals::report(LoopTiming& timing) const {
  double left = 0;
  for (const Bin& bin : bins_) left += bin.count / 2;
  for (const Bin& bin : bins_) {
    left -= bin.count;
    if (left > 0 || bin.count == 0) continue;
    timing.command_rate = bin.count / bin.seconds;
    break;
  }
  if (moving_.seconds <= 0) return;
  timing.mean_command_rate = moving_.count / moving_.seconds;
  timing.longest_gap = longest_;
}

void LagFit::add_command(Stamp stamp, const Twist& command) {
  if (!cell_) {
    cell_ = first_cell_ = changed_cell_ = cell_of(stamp);
    command_ = command;
    // What came before is unknown; taking it for the first command invents no change.
    for (const Axis axis : axes) {
      history_[static_cast<std::size_t>(axis)].fill(static_cast<float>(command[axis]));
    }
  }
  advance_to(stamp);
  if (command == command_) return;
  command_ = command;
  changed_cell_ = *cell_;
  write_newest();
}

void LagFit::add_measurement(Stamp stamp, const Twist& measured) {
  if (!cell_) return;
  advance_to(stamp);
  // While the command is constant, all delays fit alike. At first, the robot is still catching up.
  constexpr auto span = static_cast<std::int64_t>(lags);
  if (*cell_ - changed_cell_ >= span || *cell_ - first_cell_ < span) return;
  const auto age = static_cast<std::size_t>(std::min(*cell_ - cell_of(stamp), span));
  const float* x = &history_[0][newest_ + age];
  const float* y = &history_[1][newest_ + age];
  const float* theta = &history_[2][newest_ + age];
  const auto vx = static_cast<float>(measured.vx);
  const auto vy = static_cast<float>(measured.vy);
  const auto wz = static_cast<float>(measured.wz);
  for (std::size_t i = 0; i < lags; ++i) {
    products_[i] += vx * x[i] + vy * y[i] + wz * theta[i];
    squares_[i] += x[i] * x[i] + y[i] * y[i] + theta[i] * theta[i];
  }
  measured_squares_ += vx * vx + vy * vy + wz * wz;
  ++count_;
}

std::optional<double> LagFit::lag(double position) const {
  std::array<double, lags> explained{};
  for (std::size_t i = 0; i < lags; ++i) {
    if (products_[i] > 0 && squares_[i] > 0) {
      explained[i] = products_[i] * products_[i] / squares_[i];
    }
  }
  const auto [worst, best] = std::ranges::minmax(explained);
  const double residual = std::max(measured_squares_ - best, 1e-6 * best) / count_;
  if (count_ < 10 || !(best - worst > 50 * residual)) return std::nullopt;

  // A periodic command fits again a period later, so the first good peak is the one.
  const double good = best - 0.02 * (best - worst);
  const auto* from = std::ranges::find_if(explained, [&](double fit) { return fit >= good; });
  const auto* to = std::find_if(from, explained.cend(), [&](double fit) { return fit < good; });
  const auto* first = std::max_element(from, to);
  const auto* last = std::find_if(first, to, [&](double fit) { return fit < *first; }) - 1;
  if (last == &explained.back()) return std::nullopt;
  const double steps =
      static_cast<double>(first - explained.data()) + position * static_cast<double>(last - first);
  // A peak at zero is cut in half.
  return first == explained.data() ? 0 : std::round(steps) / (1 / to_seconds(step));
}

void LagFit::advance_to(Stamp stamp) {
  const std::int64_t cell = cell_of(stamp);
  for (auto left = std::min<std::int64_t>(cell - *cell_, kept); left > 0; --left) {
    newest_ = (newest_ + kept - 1) % kept;
    write_newest();
  }
  cell_ = std::max(*cell_, cell);
}

void LagFit::write_newest() {
  for (const Axis axis : axes) {
    History& history = history_[static_cast<std::size_t>(axis)];
    history[newest_] = history[newest_ + kept] = static_cast<float>(command_[axis]);
  }
}

}  // namespace trajudge::critics
