#pragma once

#include <memory>
#include <span>
#include <string>

#include "trajudge/replay/comparison.hpp"
#include "trajudge/report/figures.hpp"
#include "trajudge/report/page.hpp"

namespace trajudge::report {

struct ParameterChange {
  std::string key;
  std::string before;  ///< Empty if the key was not in use.
  std::string after;
};

/// One screen, however long the log.
std::string comparison_text(const replay::Comparison& comparison,
                            std::span<const ParameterChange> parameters);

/// One record.
std::string comparison_json(const replay::Comparison& comparison,
                            std::span<const ParameterChange> parameters, const std::string& log,
                            bool timing = false);

/// Signed so that higher is worse, which suits a limit.
Figures comparison_figures(const replay::Comparison& comparison);

/// Watches a comparison, in bounded memory, and makes its section of a report.
class ComparisonPage {
 public:
  ComparisonPage();
  ~ComparisonPage();

  void add(const replay::ComparedCycle& step);

  Section finish(const replay::Comparison& comparison, std::span<const ParameterChange> parameters,
                 const std::string& log) const;

 private:
  struct Timeline;
  std::unique_ptr<Timeline> timeline_;
};

}  // namespace trajudge::report
