#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/critics/oscillation_critic.hpp"
#include "trajudge/critics/sampling.hpp"
#include "trajudge/geometry/grid.hpp"

namespace trajudge::critics {

struct Rejection {
  std::string_view reason;            ///< One word, such as "obstacle", in a string literal.
  std::optional<std::uint32_t> pose;  ///< The first that offends; 0 is where the robot stands.
  std::optional<Cell> cell;
  /// Nav2 would accept the candidate. It is still scored, to tell whether Nav2 would take it.
  bool extra = false;
  std::uint16_t critic = 0;  ///< Set by the planner.
};

struct ScoredTwist {
  Twist twist;
  float total = 0;  ///< Lower is better. It has no meaning after a rejection that is not extra.
  std::uint32_t slot = 0;  ///< Its place in the order of scoring.
  std::optional<Rejection> rejection;
};

struct CriticInCycle {
  std::string name;
  float weight = 0;
  bool prepared = true;  ///< False if it lacked what it needs, such as a plan on the map.
};

enum class Failure : std::uint8_t {
  none,
  no_candidates,
  robot_off_map,
  robot_on_obstacle,  ///< Its centre is in an inscribed, lethal or unknown cell.
  plan_off_map,
  all_rejected,
};

/// One planning cycle with its evidence.
struct PlanResult {
  /// The best twist or, if there is none, the hardest braking that can be reached.
  Twist command;
  Failure failure = Failure::none;
  std::optional<std::size_t> best;
  std::optional<std::size_t> runner_up;
  std::vector<std::size_t> ties;  ///< All that share the lowest total, the best first.
  /// The candidate that Nav2 would take, if an extra veto removed it.
  std::optional<std::size_t> vetoed_choice;
  std::size_t legal = 0;

  std::array<AxisWindow, axes.size()> window;
  std::array<std::optional<Ban>, axes.size()> bans;  ///< Those in force during the cycle.
  std::optional<std::uint8_t> robot_cost;            ///< Empty off the map.
  std::vector<CriticInCycle> critics;
  std::vector<ScoredTwist> candidates;  ///< vx changes slowest and wz fastest.
  std::vector<float> raw_scores;  ///< A row for each critic, by slot. Read it through raw_score().
  std::size_t row_length = 0;

  /// What a critic gave a legal candidate, before its weight.
  float raw_score(std::size_t candidate, std::size_t critic) const {
    return raw_scores[critic * row_length + candidates[candidate].slot];
  }
};

/// The candidates that one critic rejected for one reason.
struct RejectionCount {
  std::size_t critic = 0;
  std::string_view reason;
  std::size_t count = 0;
};

/// Adds the rejections of `result` to `counts`, which it keeps in falling order.
void count_rejections(const PlanResult& result, std::vector<RejectionCount>& counts);

/// What a built-in reason says of a candidate, such as "leaves the costmap". Empty for others.
std::string_view meaning_of(std::string_view reason);

/// Why nothing is legal, in a sentence. Empty if something is.
std::string failure_cause(const PlanResult& result);

}  // namespace trajudge::critics
