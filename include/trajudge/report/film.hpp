#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/base/function_ref.hpp"
#include "trajudge/report/views.hpp"

namespace trajudge::report {

/// What a section shows at one position of its time slider.
struct Frame {
  double time = 0;      ///< On the section's time axis. It grows from frame to frame.
  std::string name;     ///< Such as "Cycle 40".
  std::string caption;  ///< The frame's conclusion.
  std::string event;    ///< If not empty, the timeline has a mark with these words.
  bool alarming = false;
  Point2 anchor;     ///< The map moves along with it,
  double sight = 0;  ///< and shows at least this far around it.
  /// Below `layers`, and stored once for all the consecutive frames that share the pointer.
  std::shared_ptr<const std::vector<Layer>> backdrop;
  std::vector<Layer> layers;  ///< Above those of the section's map.
  std::optional<Map> inset;   ///< Beside the section's map.
  std::vector<Listing> listings;
};

/// The frames of a log of any length, in bounded memory. When they outgrow it, every second frame
/// of the kind that takes most room is dropped, so rare kinds stay complete.
class Film {
 public:
  enum class Kind : std::uint8_t { ordinary, event, alarm_begins, alarm_lasts };

  /// A frame as the page holds it.
  struct Still {
    std::string json;
    std::shared_ptr<const std::string> backdrop;
    Kind kind = Kind::ordinary;
    std::size_t number = 0;  ///< Among those of its kind that were offered.
  };

  Film() = default;
  explicit Film(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  /// Calls `draw` only if the frame is kept for now.
  void offer(Kind kind, FunctionRef<Frame()> draw);

  const std::vector<Still>& stills() const { return stills_; }

  /// Says what was dropped. Empty if nothing was.
  std::string thinning_note() const;

 private:
  struct Share {
    std::size_t offered = 0;
    std::size_t stride = 1;
    std::size_t kept = 0;
    std::size_t bytes = 0;
  };

  Share& share_of(Kind kind) { return shares_[static_cast<std::size_t>(kind)]; }
  void count(std::size_t still);
  void shrink_to_fit();

  std::size_t max_bytes_ = 10'000'000;
  std::array<Share, 4> shares_;
  std::vector<Still> stills_;
  std::shared_ptr<const std::vector<Layer>> last_backdrop_;
  std::shared_ptr<const std::string> last_backdrop_json_;
};

}  // namespace trajudge::report
