#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "trajudge/report/smooth.hpp"
#include "trajudge/report/table.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

using smooth::Outcome;

/// Longer lists are in the JSON.
constexpr std::size_t max_rows = 8;

std::string number(double value) {
  return std::abs(value) >= 1000 && std::abs(value) < 1e7 ? fmt::format("{:.0f}", value)
                                                          : fmt::format("{:.3g}", value);
}

std::string section(std::string_view title, const Table& table, std::size_t rows = 1) {
  if (rows == 0) return "";
  return fmt::format(
      "\n{}\n{}{}", title, table.text(),
      rows > max_rows ? fmt::format("  and {} more; --json lists all\n", rows - max_rows) : "");
}

std::string heading(const Outcome& outcome) {
  const auto& t = outcome.input.t;
  const smooth::Strength& strength = outcome.result.strength;
  const double duration = t.back() - t.front();
  std::string text = fmt::format(
      "{} over {:.4g} s at {:.4g} Hz: {}{}\n", counted(t.size(), "frame"), duration,
      static_cast<double>(t.size() - 1) / duration, counted(strength.joints.size(), "joint"),
      outcome.assessment.base ? " and a floating base" : "");
  if (!strength.cutoff_hz)
    return text +
           fmt::format("Smoothed with the given weights; cost {:.6g}\n", outcome.result.cost());
  text += fmt::format("Smoothed {} at a cutoff of {:.4g} Hz{}\n",
                      smooth::quantity_names[outcome.options.order], *strength.cutoff_hz,
                      strength.automatic ? ", chosen from the data" : "");
  std::vector<std::string> others;
  const auto add = [&](std::string_view name, std::optional<double> cutoff_hz) {
    if (cutoff_hz && cutoff_hz != strength.cutoff_hz)
      others.push_back(fmt::format("{} {:.3g} Hz", printable(name), *cutoff_hz));
  };
  add("base translation", strength.base_translation);
  add("base rotation", strength.base_rotation);
  for (std::size_t j = 0; j < strength.joints.size(); ++j)
    add(outcome.options.joint(j).name, strength.joints[j]);
  if (others.empty()) return text;
  const std::size_t shown = std::min<std::size_t>(others.size(), 3);
  return text + fmt::format("  except {}{}\n", fmt::join(std::span(others).first(shown), ", "),
                            others.size() > shown
                                ? fmt::format(" and {} more", others.size() - shown)
                                : "");
}

std::string roughness(const Outcome& outcome) {
  Table table({{""},
               {""},
               {"peak before", Align::right},
               {"after", Align::right},
               {"RMS before", Align::right},
               {"after", Align::right},
               {""}});
  const auto add = [&](const std::string& part, const smooth::Comparison& comparison,
                       std::string_view unit) {
    constexpr std::array<std::string_view, smooth::max_order> per_time{"/s", "/s²", "/s³"};
    for (std::size_t p = 0; p < smooth::max_order; ++p) {
      const auto& before = comparison.before.derivative[p];
      const auto& after = comparison.after.derivative[p];
      table.add_row({p == 0 ? part : "", std::string(smooth::quantity_names[p + 1]),
                     number(before.peak), number(after.peak), number(before.rms), number(after.rms),
                     fmt::format("{}{}", unit, per_time[p])});
    }
  };
  const smooth::Assessment& assessment = outcome.assessment;
  if (!assessment.joints.empty()) add("joints", assessment.all_joints(), "(rad or m)");
  if (assessment.base) {
    add("base translation", assessment.base->front(), "m");
    add("base rotation", assessment.base->back(), "rad");
  }
  return section("Roughness", table);
}

std::string changes(const Outcome& outcome) {
  Table table({{""},
               {"largest", Align::right},
               {"RMS", Align::right},
               {""},
               {"frame", Align::right},
               {"in"},
               {"filled", Align::right}});
  const auto add = [&](const std::string& name, const smooth::Change& change,
                       const std::string& unit, std::size_t filled = 0,
                       const std::string& where = "") {
    table.add_row({name, number(change.largest), number(change.rms), unit,
                   std::to_string(change.frame), where, filled > 0 ? std::to_string(filled) : ""});
  };
  const auto& [joints, base, suspects] = outcome.assessment;
  if (!joints.empty()) {
    const auto most = std::ranges::max_element(
        joints, {}, [](const auto& joint) { return joint.change.largest; });
    const auto all = outcome.assessment.all_joints();
    add("joints", all.change, "rad or m", all.filled,
        outcome.options.joint(static_cast<std::size_t>(most - joints.begin())).name);
  }
  if (base) {
    add("base translation", base->front().change, "m", base->front().filled);
    add("base rotation", base->back().change, "rad", base->back().filled);
  }
  auto links = outcome.end_links;
  std::ranges::sort(links, std::greater(), [](const auto& link) { return link.change.largest; });
  constexpr std::size_t max_links = 3 * max_rows;
  for (const auto& [link, change] : std::span(links).first(std::min(links.size(), max_links)))
    add(link, change, "m");
  return section("Moved by", table);
}

std::string contacts(const Outcome& outcome) {
  struct Tally {
    std::size_t times = 0;
    std::size_t first_frame = 0;
  };
  std::map<std::tuple<std::size_t, std::size_t, double>, Tally> tallies;
  for (const smooth::LimitContact& contact : outcome.result.contacts) {
    const double limit = contact.order == 0 ? contact.limit : std::abs(contact.limit);
    ++tallies.try_emplace({contact.joint, contact.order, limit}, 0, contact.first_frame)
          .first->second.times;
  }
  Table table({{""},
               {""},
               {"limit", Align::right},
               {"times", Align::right},
               {"first frame", Align::right}});
  std::size_t rows = 0;
  for (const auto& [key, tally] : tallies) {
    if (++rows > max_rows) continue;
    const auto [joint, order, limit] = key;
    table.add_row({outcome.options.joint(joint).name, std::string(smooth::quantity_names[order]),
                   fmt::format("{:.5g}", limit), std::to_string(tally.times),
                   std::to_string(tally.first_frame)});
  }
  return section("Limits touched", table, rows);
}

std::string glitches(std::string_view title, std::vector<smooth::Glitch> list,
                     const Outcome& outcome) {
  std::ranges::sort(list, std::greater(), &smooth::Glitch::size);
  Table table({{""}, {"frame", Align::right}, {"t", Align::right}, {"off by", Align::right}});
  for (const auto& [frame, joint, size] : std::span(list).first(std::min(list.size(), max_rows))) {
    table.add_row({joint ? outcome.options.joint(*joint).name : "base", std::to_string(frame),
                   fmt::format("{:.3f}", outcome.input.t[frame]), number(size)});
  }
  return section(title, table, list.size());
}

}  // namespace

std::string smooth_text(const Outcome& outcome) {
  return heading(outcome) + roughness(outcome) + changes(outcome) + contacts(outcome) +
         glitches("Suspect samples, which --reject-glitches would set aside",
                  outcome.assessment.suspects, outcome) +
         glitches("Samples set aside", outcome.result.set_aside, outcome);
}

}  // namespace trajudge::report
