#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace trajudge::smooth {

struct StreamingOptions {
  std::size_t joint_count = 0;
  double rate_hz = 0;  ///< The usual frame rate; stamps may be uneven.
  double cutoff_hz = 0;
  std::size_t order = 3;
  std::size_t lag = 0;                  ///< In frames, at most a million.
  std::vector<std::size_t> continuous;  ///< The joints to unwrap.
};

struct SmoothedFrame {
  double t = 0;
  std::span<const double> joints;  ///< Valid until the next call.
};

class StreamEngine;

/// Smooths joints as they arrive. Each frame that it gives is exactly the one that smooth() would
/// give for all frames so far, without limits. After construction it allocates nothing.
class StreamingSmoother {
 public:
  /// Throws Error for bad options.
  explicit StreamingSmoother(const StreamingOptions& options);
  StreamingSmoother(StreamingSmoother&&) noexcept;
  StreamingSmoother& operator=(StreamingSmoother&&) noexcept;
  ~StreamingSmoother();

  /// Takes a frame, and gives the one `lag` frames before it, once there is one. A value that is
  /// not finite is missing. Throws Error, and changes nothing, if time does not rise.
  std::optional<SmoothedFrame> push(double t, std::span<const double> joints);

  /// The frame `age` frames before the newest, if it is within the lag. At the end of a stream,
  /// these are the frames that push() has not given.
  std::optional<SmoothedFrame> look_back(std::size_t age);

 private:
  StreamingOptions options_;
  std::unique_ptr<StreamEngine> engine_;
  std::vector<double> stamps_;  ///< A ring of the newest.
  std::vector<double> input_;
  std::vector<double> last_seen_;  ///< The newest value of each joint, unwrapped.
  std::vector<double> output_;
  std::size_t count_ = 0;
};

}  // namespace trajudge::smooth
