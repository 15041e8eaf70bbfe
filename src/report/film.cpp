#include "trajudge/report/film.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/view_json.hpp"

namespace trajudge::report {

void Film::offer(Kind kind, FunctionRef<Frame()> draw) {
  Share& share = share_of(kind);
  const std::size_t number = share.offered++;
  if (number % share.stride != 0) return;
  const Frame frame = draw();
  if (frame.backdrop != last_backdrop_) {
    last_backdrop_ = frame.backdrop;
    last_backdrop_json_ =
        frame.backdrop ? std::make_shared<std::string>(backdrop_json(*frame.backdrop)) : nullptr;
  }
  stills_.push_back({frame_json(frame), last_backdrop_json_, kind, number});
  count(stills_.size() - 1);
  shrink_to_fit();
}

void Film::count(std::size_t still) {
  const auto& [json, backdrop, kind, number] = stills_[still];
  Share& share = share_of(kind);
  ++share.kept;
  share.bytes += json.size();
  if (backdrop && (still == 0 || backdrop != stills_[still - 1].backdrop)) {
    share.bytes += backdrop->size();
  }
}

void Film::shrink_to_fit() {
  const auto spare_bytes = [](const Share& share) { return share.kept > 1 ? share.bytes : 0; };
  while (true) {
    std::size_t bytes = 0;
    for (const Share& share : shares_) bytes += share.bytes;
    Share& largest = *std::ranges::max_element(shares_, {}, spare_bytes);
    if (bytes <= max_bytes_ || spare_bytes(largest) == 0) return;
    largest.stride *= 2;
    std::erase_if(stills_, [this](const Still& still) {
      return still.number % share_of(still.kind).stride != 0;
    });
    for (Share& share : shares_) share.kept = share.bytes = 0;
    for (std::size_t still = 0; still < stills_.size(); ++still) count(still);
  }
}

std::string Film::thinning_note() const {
  std::size_t offered = 0;
  for (const Share& share : shares_) offered += share.offered;
  if (offered == stills_.size()) return {};
  const Share& events = shares_[static_cast<std::size_t>(Kind::event)];
  const Share& alarms = shares_[static_cast<std::size_t>(Kind::alarm_begins)];
  std::string note =
      fmt::format("Thinned: the slider holds {} of {} cycles", stills_.size(), offered);
  if (events.offered + alarms.offered == 0) return note + '.';
  return note + fmt::format(", with {} of the {} that begin an event.", events.kept + alarms.kept,
                            events.offered + alarms.offered);
}

}  // namespace trajudge::report
