#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "trajudge/trajectory/risk.hpp"

namespace trajudge::validate {

/// One thing that a check measures. Both texts must outlive the results, as literals do.
struct Rule {
  std::string_view name;
  std::string_view unit;  ///< Of a finding's value and limit.

  friend bool operator==(const Rule&, const Rule&) = default;
};

/// A rule that a candidate breaks, with the evidence.
struct Finding {
  Rule rule;
  RiskLevel risk = RiskLevel::safe;
  double time = 0;  ///< s from the candidate's stamp, of the first offence
  double value = 0;
  double limit = 0;
  std::optional<std::size_t> object;  ///< An index into the cycle's objects.

  // The validator fills these in.
  std::string_view check;  ///< Valid for as long as the validator is.
  bool shadow = false;     ///< It does not count toward the candidate's risk.
};

/// A check, or one rule of it, that lacked an input. It neither passed nor failed.
struct NotRun {
  std::string_view check;
  std::string_view rule;     ///< Empty for the whole check.
  std::string_view missing;  ///< Such as "objects".

  friend bool operator==(const NotRun&, const NotRun&) = default;
};

struct Verdict {
  std::optional<RiskLevel> risk;  ///< The highest that counts. Empty if invalid or not selected.
  std::size_t first_finding = 0;
  std::size_t finding_count = 0;
};

/// One cycle's validation with all its evidence.
struct ValidatorResult {
  std::vector<Verdict> candidates;  ///< In input order.
  std::vector<Finding> all_findings;
  std::vector<NotRun> not_run;
  /// Whether the collision check ran and counted. If not, `safe` says nothing about objects.
  bool collisions_checked = false;

  /// In the order of the checks.
  std::span<const Finding> findings(std::size_t candidate) const {
    return std::span(all_findings)
        .subspan(candidates[candidate].first_finding, candidates[candidate].finding_count);
  }

  /// The first of a candidate's findings that sets its risk, or null.
  const Finding* worst_finding(std::size_t candidate) const {
    for (const Finding& finding : findings(candidate)) {
      if (!finding.shadow && finding.risk == candidates[candidate].risk) return &finding;
    }
    return nullptr;
  }
};

}  // namespace trajudge::validate
