#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace trajudge::cli {

/// Standard output and standard error, with a progress bar that keeps out of their way.
class Console {
 public:
  Console();

  /// Writes to standard output. Throws Error if that fails, unless the reader has left.
  void print(std::string_view text);
  void flush();

  /// Whether standard output is a pipe that nobody reads any more, as after `| head`.
  bool reader_left() const { return reader_left_; }

  /// Writes "LABEL: MESSAGE" to standard error. Users' text in the message is made harmless.
  void tell(std::string_view label, std::string_view message);

  /// `share` runs from 0 to 1. The bar appears only on a terminal, once the work proves long.
  void show_progress(double share);
  void hide_progress();

 private:
  using Clock = std::chrono::steady_clock;

  std::string pending_;
  bool reader_left_ = false;
  bool output_on_terminal_;
  bool errors_on_terminal_;
  bool bar_visible_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_drawing_;
};

}  // namespace trajudge::cli
