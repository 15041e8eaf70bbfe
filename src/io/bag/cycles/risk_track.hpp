#pragma once

#include <compare>
#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "io/bag/messages/candidates.hpp"
#include "io/bag/messages/validation_reports.hpp"
#include "trajudge/io/bag.hpp"
#include "trajudge/trajectory/candidates.hpp"

namespace trajudge::io {

/// The risk of each cycle's candidates, from validation reports.
///
/// A planner that is slower than the selector has one plan in several cycles, with a report in
/// each. So the message that covers most of a cycle's candidates counts first, then the nearest.
class RiskTrack {
 public:
  /// A cycle's reports are recorded at most this long before or after it.
  static constexpr std::chrono::seconds reach{1};

  /// `topic` is that of `reports`. `rejected_are_absent` says that the candidates are those that
  /// passed validation, while the reports also cover the others.
  RiskTrack(const Bag& bag, std::optional<std::size_t> topic,
            std::unique_ptr<MessageStream> reports, bool rejected_are_absent, Warnings& warnings);

  /// Sets the risks in `batch`, which was made of `message`, and returns whether all have one.
  /// `log_time` must not fall from call to call.
  bool grade(Stamp log_time, const msg::Candidates& message, CandidateBatch& batch);

  /// Whether the last grade() met a report that was recorded at `log_time` or later.
  bool has_report_since(Stamp log_time) const {
    return !window_.empty() && window_.back().log_time >= log_time;
  }

 private:
  /// A candidate or a report. Sorted, those of one plan are together and in their message's order.
  struct Entry {
    Stamp::rep stamp = 0;
    msg::Uuid generator{};
    std::size_t index = 0;
    RiskLevel risk = RiskLevel::fatal;  ///< Of a report.

    auto operator<=>(const Entry&) const = default;
  };

  struct Reports {
    Stamp log_time{};
    std::vector<Entry> entries;
  };

  struct Match {
    std::size_t uncovered = 0;  ///< How many candidates the message has no report for.
    Stamp distance{};
    std::size_t index = 0;  ///< In the window.

    auto operator<=>(const Match&) const = default;
  };

  void find_matches(Stamp log_time);
  void add_to_window(const BagMessage& message);
  RiskLevel risk_of(std::uint8_t level);
  void assign(std::span<const Entry> candidates, std::span<const Entry> reports,
              CandidateBatch& batch) const;

  /// Calls `visit(candidates, reports)` for each plan that has both.
  template <class Visit>
  void for_each_plan(std::span<const Entry> reports, const Visit& visit) const;

  const Bag& bag_;
  const BagTopic* topic_;
  std::unique_ptr<MessageStream> stream_;
  bool rejected_are_absent_;
  Warnings& warnings_;
  msg::ReportLevels levels_;
  bool warned_of_levels_ = false;
  msg::ValidationReports decoded_;
  std::deque<Reports> window_;
  std::vector<Entry> candidates_;
  std::vector<Match> matches_;
};

}  // namespace trajudge::io
