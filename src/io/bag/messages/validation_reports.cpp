#include "io/bag/messages/validation_reports.hpp"

#include <algorithm>
#include <charconv>

#include "io/bag/cdr_reader.hpp"
#include "io/bag/cdr_writer.hpp"
#include "io/bag/limits.hpp"
#include "io/bag/messages/definitions.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::io::msg {
namespace {

constexpr std::size_t least_report_bytes = 8 + 16 + 4 + 1 + 4;
constexpr std::size_t least_metric_bytes = 3 * 4 + 8 + 1;

void skip_metric(CdrReader& cdr) {
  cdr.string();                                   // validator
  cdr.string();                                   // its category
  cdr.string();                                   // metric
  cdr.bytes(sizeof(double) + 1, sizeof(double));  // value and level
}

std::optional<RiskLevel> risk_named(std::string_view constant) {
  const std::string name = lower_case(constant);
  if (name == "ok") return RiskLevel::safe;
  if (name == "warn") return RiskLevel::low_caution;
  if (name == "error") return RiskLevel::danger;
  return parse_risk_level(name);
}

}  // namespace

void read_validation_reports(std::string_view message, ValidationReports& read) {
  CdrReader cdr(message);
  read.reports.resize(cdr.length(least_report_bytes, limits::candidates));
  for (ValidationReport& report : read.reports) {
    report = {cdr.time(), read_uuid(cdr), cdr.string(), cdr.number<std::uint8_t>()};
    for (std::size_t left = cdr.length(least_metric_bytes); left > 0; --left) skip_metric(cdr);
  }
  cdr.expect_end();
}

void write(CdrWriter& cdr, const ValidationReports& message) {
  cdr.length(message.reports.size());
  for (const ValidationReport& report : message.reports) {
    cdr.time(report.trajectory_stamp);
    write(cdr, report.generator_id);
    cdr.string(report.generator_name);
    cdr.number(report.level);
    cdr.length(0);  // metrics
  }
}

ReportLevels::ReportLevels(std::string_view definition) {
  const std::vector<Member> report = members_of(definition, "ValidationReport");
  old_ = std::ranges::any_of(report, [](const Member& field) { return field.name == "level"; });
  // Versions number their levels differently, so the constants decide where there are any.
  for (const Member& constant : old_ ? report : members_of(definition, "RiskLevel")) {
    const std::optional<RiskLevel> risk = risk_named(constant.name);
    const std::string_view text = constant.value;
    int level = 0;
    if (risk && std::from_chars(text.begin(), text.end(), level).ec == std::errc()) {
      risks_[level] = *risk;
    }
  }
  if (!risks_.empty()) return;
  if (old_) {
    risks_ = {{0, RiskLevel::safe}, {1, RiskLevel::low_caution}, {2, RiskLevel::danger}};
    return;
  }
  for (int level = 0; level <= static_cast<int>(RiskLevel::fatal); ++level) {
    risks_[level] = static_cast<RiskLevel>(level);
  }
}

std::optional<RiskLevel> ReportLevels::risk(std::uint8_t level) const {
  const auto found = risks_.find(level);
  return found == risks_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace trajudge::io::msg
