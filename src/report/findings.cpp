#include "trajudge/report/findings.hpp"

#include <fmt/format.h>

#include "trajudge/report/table.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

std::string object_of(const validate::Finding& finding, const replay::Cycle& cycle) {
  return finding.object ? cycle.objects->list.at(*finding.object).id : std::string();
}

std::string amount(double value, const validate::Rule& rule) {
  return fmt::format("{:.3g} {}", value, rule.unit);
}

}  // namespace

std::string name_of(const validate::NotRun& skipped) {
  return fmt::format("{}{}{}", skipped.check, skipped.rule.empty() ? "" : ".", skipped.rule);
}

std::string brief(const validate::Finding& finding, const replay::Cycle& cycle) {
  constexpr std::size_t longest_id = 12;
  const std::string object = object_of(finding, cycle);
  const bool named_by_rule = finding.check == "feasibility" || finding.check == "comfort";
  return fmt::format("{}{}{:.{}} at {:.1f} s", named_by_rule ? finding.rule.name : finding.check,
                     object.empty() ? "" : " with ", object, longest_id, finding.time);
}

std::string findings_text(const replay::RankedCycle& step, std::span<const std::size_t> order) {
  Table table({{"candidate"},
               {"check"},
               {"rule"},
               {"risk"},
               {"time", Align::right},
               {"object"},
               {"value", Align::right},
               {"limit", Align::right}});
  for (const std::size_t i : order) {
    for (const validate::Finding& finding : step.validation.findings(i)) {
      table.add_row(
          {step.cycle.candidates.info(i).id, std::string(finding.check),
           std::string(finding.rule.name == finding.check ? "" : finding.rule.name),
           fmt::format("{}{}", to_string(finding.risk), finding.shadow ? " (shadow)" : ""),
           fmt::format("{:.2f} s", finding.time), object_of(finding, step.cycle),
           amount(finding.value, finding.rule), amount(finding.limit, finding.rule)});
    }
  }
  std::string text = step.validation.all_findings.empty() ? "" : "Findings\n" + table.text();
  for (const validate::NotRun& skipped : step.validation.not_run) {
    text += printable(fmt::format("Not run: {} (no {})", name_of(skipped), skipped.missing)) + '\n';
  }
  return text.empty() ? text : text + '\n';
}

void write_findings(io::JsonWriter& json, const replay::RankedCycle& step, std::size_t candidate) {
  json.begin_array();
  for (const validate::Finding& finding : step.validation.findings(candidate)) {
    json.begin_object().field("check", finding.check).field("rule", finding.rule.name);
    json.field("risk", to_string(finding.risk)).field("time", finding.time).key("object");
    finding.object ? json.value(object_of(finding, step.cycle)) : json.null();
    json.field("value", finding.value)
        .field("limit", finding.limit)
        .field("unit", finding.rule.unit);
    if (finding.shadow) json.field("shadow", true);
    json.end_object();
  }
  json.end_array();
}

}  // namespace trajudge::report
