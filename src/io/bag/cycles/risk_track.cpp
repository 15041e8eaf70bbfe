#include "io/bag/cycles/risk_track.hpp"

#include <algorithm>
#include <utility>

#include "io/bag/decode.hpp"

namespace trajudge::io {
namespace {

/// Bounds the window where log times stand still. At 100 Hz it holds 200 messages.
constexpr std::size_t most_messages = 4096;

}  // namespace

RiskTrack::RiskTrack(const Bag& bag, std::optional<std::size_t> topic,
                     std::unique_ptr<MessageStream> reports, bool rejected_are_absent,
                     Warnings& warnings)
    : bag_(bag),
      topic_(topic ? &bag.topics()[*topic] : nullptr),
      stream_(std::move(reports)),
      rejected_are_absent_(rejected_are_absent),
      warnings_(warnings),
      levels_(topic_ ? std::string_view(topic_->definition) : "") {
  if (!levels_.old()) return;
  warnings.add(fmt::format(
      "{}: {} has the old bare level; ok, warn and error count as safe, low_caution and danger",
      bag.path().string(), topic_->name));
}

template <class Visit>
void RiskTrack::for_each_plan(std::span<const Entry> reports, const Visit& visit) const {
  const auto plan = [](const Entry& entry) { return std::tie(entry.stamp, entry.generator); };
  const auto take_plan = [&](std::span<const Entry>& entries) {
    std::size_t count = 1;
    while (count < entries.size() && plan(entries[count]) == plan(entries[0])) ++count;
    return std::exchange(entries, entries.subspan(count)).first(count);
  };
  std::span<const Entry> candidates = candidates_;
  while (!candidates.empty() && !reports.empty() && reports.back().stamp >= candidates[0].stamp) {
    const auto order = plan(candidates[0]) <=> plan(reports[0]);
    if (order == 0) {
      visit(take_plan(candidates), take_plan(reports));
    } else {
      take_plan(order < 0 ? candidates : reports);
    }
  }
}

bool RiskTrack::grade(Stamp log_time, const msg::Candidates& message, CandidateBatch& batch) {
  if (batch.empty() || topic_ == nullptr) return batch.empty();
  candidates_.clear();
  for (const msg::Candidate& candidate : message.candidates) {
    candidates_.push_back(
        {candidate.header.stamp.count(), candidate.generator_id, candidates_.size()});
  }
  std::ranges::sort(candidates_);

  find_matches(log_time);
  for (const Match& match : matches_) {
    for_each_plan(window_[match.index].entries,
                  [&](auto candidates, auto reports) { assign(candidates, reports, batch); });
    if (match.uncovered == 0) return true;
  }
  return std::ranges::all_of(batch.view().info,
                             [](const CandidateInfo& info) { return info.risk.has_value(); });
}

void RiskTrack::find_matches(Stamp log_time) {
  while (window_.size() > most_messages / 2 ||
         (!window_.empty() && window_.front().log_time < log_time - reach)) {
    window_.pop_front();
  }
  matches_.clear();
  // Once a message covers all candidates, only a nearer one can do better.
  Stamp search_until = log_time + reach;
  for (std::size_t index = 0; index < most_messages; ++index) {
    for (BagMessage message; index == window_.size();) {
      if (!stream_->next_until(search_until, message)) break;
      if (message.log_time >= log_time - reach) add_to_window(message);
    }
    if (index == window_.size()) break;
    Match match{candidates_.size(), std::chrono::abs(window_[index].log_time - log_time), index};
    for_each_plan(window_[index].entries, [&](auto candidates, auto reports) {
      match.uncovered -= std::min(candidates.size(), reports.size());
    });
    if (match.uncovered < candidates_.size()) matches_.push_back(match);
    if (match.uncovered == 0) {
      search_until = std::min(search_until, log_time + match.distance - Stamp(1));
    }
  }
  std::ranges::sort(matches_);
}

void RiskTrack::add_to_window(const BagMessage& message) {
  decode(bag_, message,
         [&](std::string_view data) { msg::read_validation_reports(data, decoded_); });
  Reports& added = window_.emplace_back(Reports{message.log_time});
  added.entries.reserve(decoded_.reports.size());
  for (const msg::ValidationReport& report : decoded_.reports) {
    added.entries.push_back({report.trajectory_stamp.count(), report.generator_id,
                             added.entries.size(), risk_of(report.level)});
  }
  std::ranges::sort(added.entries);
}

RiskLevel RiskTrack::risk_of(std::uint8_t level) {
  const std::optional<RiskLevel> risk = levels_.risk(level);
  const bool in_doubt = topic_->definition.empty() && risk == RiskLevel::high_caution;
  if ((!risk || in_doubt) && !std::exchange(warned_of_levels_, true)) {
    warnings_.add(fmt::format(
        "{}: {} has the level {}, which {}", bag_.path().string(), topic_->name, level,
        in_doubt ? "counts as high_caution; the bag has no definitions to show whether it is from "
                   "an older validator, where it meant an error"
                 : "its type does not define; it counts as fatal"));
  }
  return risk.value_or(RiskLevel::fatal);
}

void RiskTrack::assign(std::span<const Entry> candidates, std::span<const Entry> reports,
                       CandidateBatch& batch) const {
  const auto passed = [](const Entry& report) { return report.risk < RiskLevel::danger; };
  const bool only_passed =
      rejected_are_absent_ && std::ranges::count_if(reports, passed) == std::ssize(candidates);
  auto candidate = candidates.begin();
  for (const Entry& report : reports) {
    if (candidate == candidates.end()) return;
    if (only_passed && !passed(report)) continue;
    std::optional<RiskLevel>& risk = batch.info((candidate++)->index).risk;
    if (!risk) risk = report.risk;
  }
}

}  // namespace trajudge::io
