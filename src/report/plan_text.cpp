#include <fmt/format.h>

#include <algorithm>

#include "trajudge/report/plan.hpp"
#include "trajudge/report/table.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

using critics::PlanResult;

std::string number(double value) { return fmt::format("{:.6g}", value); }

std::string headline(const PlanResult& result) {
  if (!result.best) {
    return fmt::format("No legal trajectory: {}.\nHardest braking: {}\n",
                       printable(critics::failure_cause(result)), twist_text(result.command));
  }
  std::string text =
      fmt::format("Command: {}  (candidate {}; {} of {} are legal)\n", twist_text(result.command),
                  *result.best, result.legal, result.candidates.size());
  if (result.ties.size() > 1) {
    text += fmt::format("It ties with {}, up to {}; the first wins, as in Nav2.\n",
                        counted(result.ties.size() - 1, "other"),
                        twist_text(result.candidates[result.ties.back()].twist));
  }
  return text;
}

std::string scores_text(const PlanResult& result) {
  if (!result.best) return "";
  const std::size_t best = *result.best;
  const std::size_t second = result.runner_up.value_or(best);
  Table table({{"critic"},
               {"weight", Align::right},
               {"best", Align::right},
               {"runner-up", Align::right},
               {"difference", Align::right}});
  const auto add_row = [&](const std::string& name, const std::string& weight, double first,
                           double other) {
    table.add_row({name, weight, number(first), result.runner_up ? number(other) : "",
                   first == other ? "" : fmt::format("{:+.4g}", other - first)});
  };
  for (std::size_t c = 0; c < result.critics.size(); ++c) {
    const double weight = result.critics[c].weight;
    add_row(result.critics[c].name, number(weight), weight * result.raw_score(best, c),
            weight * result.raw_score(second, c));
  }
  add_row("total", "", result.candidates[best].total, result.candidates[second].total);
  std::string text = "\nWeighted scores (lower is better)\n" + table.text();
  if (result.runner_up) {
    text += fmt::format("  The runner-up is candidate {}: {}\n", second,
                        twist_text(result.candidates[second].twist));
  }
  return text;
}

std::string place_text(const critics::Rejection& rejection, const critics::Costmap& costmap) {
  std::string text = rejection.pose ? fmt::format("pose {}", *rejection.pose) : "";
  if (!rejection.cell) return text;
  const Point2 centre = costmap.centre_of(*rejection.cell);
  return fmt::format("{}{}cell ({}, {}) at ({:.2f}, {:.2f}), cost {}", text,
                     text.empty() ? "" : ", ", rejection.cell->x, rejection.cell->y, centre.x,
                     centre.y,
                     costmap.box().contains(*rejection.cell) ? costmap[*rejection.cell] : 0);
}

}  // namespace

Table rejections_table(const replay::PlannedCycle& cycle) {
  const PlanResult& result = cycle.result;
  std::vector<critics::RejectionCount> counts;
  critics::count_rejections(result, counts);
  Table table({{"count", Align::right}, {"critic"}, {"reason"}, {"the first"}, {"where"}});
  for (const critics::RejectionCount& kind : counts) {
    const auto first = std::ranges::find_if(result.candidates, [&](const auto& candidate) {
      return candidate.rejection && candidate.rejection->critic == kind.critic &&
             candidate.rejection->reason == kind.reason;
    });
    table.add_row({std::to_string(kind.count), result.critics[kind.critic].name,
                   std::string(kind.reason), twist_text(first->twist),
                   place_text(*first->rejection, cycle.costmap)});
  }
  return table;
}

Table window_table(const PlanResult& result) {
  Table table({{"axis"},
               {"from", Align::right},
               {"set by"},
               {"to", Align::right},
               {"set by"},
               {"samples", Align::right}});
  for (std::size_t a = 0; a < critics::axes.size(); ++a) {
    const critics::AxisWindow& window = result.window[a];
    table.add_row({std::string(to_string(critics::axes[a])), fmt::format("{:.3f}", window.low),
                   std::string(window.low_limit), fmt::format("{:.3f}", window.high),
                   std::string(window.high_limit), std::to_string(window.samples)});
  }
  return table;
}

std::string twist_text(const critics::Twist& twist) {
  return fmt::format("vx {:.3f}, vy {:.3f}, wz {:.3f}", twist.vx, twist.vy, twist.wz);
}

std::string plan_text(const replay::PlannedCycle& cycle) {
  const PlanResult& result = cycle.result;
  std::string text = headline(result);
  for (const std::optional<critics::Ban>& ban : result.bans) {
    if (ban) text += to_string(*ban) + ".\n";
  }
  text += "\nSample window\n" + window_table(result).text() + scores_text(result);
  const Table rejections = rejections_table(cycle);
  return rejections.rows().empty() ? text : text + "\nRejections\n" + rejections.text();
}

std::string candidates_text(const replay::PlannedCycle& cycle) {
  const PlanResult& result = cycle.result;
  std::vector<Column> columns;
  for (const char* heading : {"", "vx", "vy", "wz", "total"})
    columns.push_back({heading, Align::right});
  for (const auto& critic : result.critics) columns.push_back({critic.name, Align::right});
  columns.push_back({"rejected by"});
  Table table(std::move(columns));
  for (std::size_t i = 0; i < result.candidates.size(); ++i) {
    const auto& [twist, total, slot, rejection] = result.candidates[i];
    std::vector<std::string> row{fmt::format("{}{}", result.best == i ? "* " : "", i)};
    for (const critics::Axis axis : critics::axes)
      row.push_back(fmt::format("{:.3f}", twist[axis]));
    row.push_back(rejection ? "" : number(total));
    for (std::size_t c = 0; c < result.critics.size(); ++c) {
      row.push_back(rejection ? "" : number(result.critics[c].weight * result.raw_score(i, c)));
    }
    if (rejection) {
      row.push_back(fmt::format("{}: {}{}{}", result.critics[rejection->critic].name,
                                rejection->reason, rejection->pose ? " at " : "",
                                place_text(*rejection, cycle.costmap)));
    }
    table.add_row(std::move(row));
  }
  return "\nCandidates, with weighted scores\n" + table.text();
}

std::string plan_line(const replay::PlannedCycle& cycle) {
  const PlanResult& result = cycle.result;
  if (!result.best) {
    return fmt::format("Cycle {}: no legal trajectory: {}\n", cycle.index,
                       printable(critics::failure_cause(result)));
  }
  return fmt::format("Cycle {}: {}  (total {}; {} of {} legal)\n", cycle.index,
                     twist_text(result.command), number(result.candidates[*result.best].total),
                     result.legal, result.candidates.size());
}

std::string plan_summary_text(const replay::PlanSummary& summary) {
  return fmt::format("\n{}: {} with no legal trajectory, {} with a tie. --cycle N explains one.\n",
                     counted(summary.cycles, "cycle"), summary.no_legal, summary.ties);
}

}  // namespace trajudge::report
