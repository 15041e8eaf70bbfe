#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "trajudge/critics/episodes.hpp"

namespace trajudge::critics {

/// The intervals between commands, in a histogram with bins 2 % wide from 0.1 ms on.
class CommandIntervals {
 public:
  void add(double seconds, bool moving);
  void report(LoopTiming& timing) const;

 private:
  struct Bin {
    double count = 0;
    double seconds = 0;
  };

  std::array<Bin, 640> bins_{};
  Bin moving_;
  double longest_ = 0;
};

/// Finds the delay at which the commands, scaled by one gain, fit the measured velocities best.
class LagFit {
 public:
  void add_command(Stamp stamp, const Twist& command);
  void add_measurement(Stamp stamp, const Twist& measured);

  /// Forgets the recent commands, as the clock has jumped.
  void restart() { cell_.reset(); }

  /// Where several delays fit alike, `position` chooses: 0 the shortest, 1 the longest.
  std::optional<double> lag(double position) const;

 private:
  static constexpr std::size_t lags = 128;
  static constexpr std::size_t kept = 2 * lags;  ///< A measurement may be older than a command.
  static constexpr Stamp step = std::chrono::milliseconds(10);

  /// One value for each step, the newest first from `newest_` on. Each is stored twice, so that
  /// they are always in one piece.
  using History = std::array<float, 2 * kept>;

  static std::int64_t cell_of(Stamp stamp) { return (stamp + step / 2) / step; }
  void advance_to(Stamp stamp);
  void write_newest();

  std::array<History, axes.size()> history_{};
  std::size_t newest_ = 0;
  std::optional<std::int64_t> cell_;  ///< The number of the newest step.
  std::int64_t first_cell_ = 0;
  std::int64_t changed_cell_ = 0;
  Twist command_;
  std::array<double, lags> products_{};  ///< Σ measured · command, for each delay
  std::array<double, lags> squares_{};   ///< Σ command²
  double measured_squares_ = 0;
  double count_ = 0;
};

}  // namespace trajudge::critics
