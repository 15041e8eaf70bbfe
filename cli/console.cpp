#include "console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "trajudge/base/error.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::cli {
namespace {

constexpr std::size_t block_size = 1 << 16;
constexpr std::chrono::milliseconds delay_before_bar{400};
constexpr std::chrono::milliseconds drawing_period{100};
constexpr std::size_t bar_cells = 24;
constexpr std::size_t bar_line_width = 48;

/// Returns errno, or 0 if all was written.
int write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  return 0;
}

std::string bar_line(double share, std::chrono::duration<double> elapsed) {
  const auto filled = static_cast<std::size_t>(share * bar_cells);
  std::string line =
      fmt::format("[{:-<{}}] {:3.0f}%", std::string(filled, '#'), bar_cells, 100 * share);
  if (share > 0.01) line += fmt::format("  {:.0f} s left", elapsed.count() * (1 - share) / share);
  return line;
}

}  // namespace

Console::Console()
    : output_on_terminal_(isatty(STDOUT_FILENO) == 1),
      errors_on_terminal_(isatty(STDERR_FILENO) == 1),
      next_drawing_(start_ + delay_before_bar) {}

void Console::print(std::string_view text) {
  pending_ += text;
  if (output_on_terminal_ || pending_.size() >= block_size) flush();
}

void Console::flush() {
  if (output_on_terminal_) hide_progress();
  const int failure = reader_left_ ? 0 : write_all(STDOUT_FILENO, pending_);
  pending_.clear();
  if (failure == EPIPE) {
    reader_left_ = true;
  } else if (failure != 0) {
    throw Error("standard output cannot be written: " + std::generic_category().message(failure));
  }
}

void Console::tell(std::string_view label, std::string_view message) {
  hide_progress();
  std::string text = fmt::format("{}: ", label);
  // Later lines are indented, so that none can pass for a message of its own.
  while (!message.empty()) {
    const std::size_t length = std::min(message.find('\n'), message.size());
    text += report::printable(message.substr(0, length));
    message.remove_prefix(std::min(length + 1, message.size()));
    if (!message.empty()) text += "\n  ";
  }
  write_all(STDERR_FILENO, text + '\n');
}

void Console::show_progress(double share) {
  if (!errors_on_terminal_) return;
  const Clock::time_point now = Clock::now();
  if (now < next_drawing_) return;
  next_drawing_ = now + drawing_period;
  const std::string line = bar_line(share > 0 ? std::min(share, 1.0) : 0.0, now - start_);
  write_all(STDERR_FILENO, fmt::format("\r{:<{}}", line, bar_line_width));
  bar_visible_ = true;
}

void Console::hide_progress() {
  if (bar_visible_) write_all(STDERR_FILENO, fmt::format("\r{:{}}\r", "", bar_line_width));
  bar_visible_ = false;
}

}  // namespace trajudge::cli
