#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "io/bag/messages/common.hpp"
#include "trajudge/trajectory/risk.hpp"

namespace trajudge::io::msg {

/// Without its metric reports.
struct ValidationReport {
  Stamp trajectory_stamp{};
  Uuid generator_id{};
  std::string_view generator_name;
  std::uint8_t level = 0;  ///< See ReportLevels.
};

struct ValidationReports {
  static constexpr const char* type = "autoware_trajectory_validator/msg/ValidationReportArray";

  std::vector<ValidationReport> reports;
};

/// Reuses the memory of `read`.
void read_validation_reports(std::string_view message, ValidationReports& read);
void write(CdrWriter& cdr, const ValidationReports& message);

/// What a report's level means. Old reports have the same bytes as new ones, with a bare `level`
/// of ok, warn or error in place of the risk, so only the definition can tell.
class ReportLevels {
 public:
  explicit ReportLevels(std::string_view definition);

  bool old() const { return old_; }

  /// Empty for a level that the definition does not have.
  std::optional<RiskLevel> risk(std::uint8_t level) const;

 private:
  bool old_ = false;
  std::map<int, RiskLevel> risks_;
};

}  // namespace trajudge::io::msg
