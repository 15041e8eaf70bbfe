// gnuplot is a process of its own, so a run that draws nothing loads nothing of it.

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "report/plots/script.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::report {
namespace {

[[noreturn]] void fail(int error) {
  throw Error("gnuplot cannot be run, or its script cannot be written: " +
              std::generic_category().message(error));
}

/// A file without a name. Unlike a pipe it cannot fill up, or break when gnuplot ends early.
class Scratch {
 public:
  explicit Scratch(std::string_view content = "") : file_(std::tmpfile(), &std::fclose) {
    if (!file_ || std::fwrite(content.data(), 1, content.size(), file_.get()) != content.size() ||
        std::fseek(file_.get(), 0, SEEK_SET) != 0) {
      fail(errno);
    }
  }

  int descriptor() const { return fileno(file_.get()); }

  std::string content() const {
    std::string bytes(static_cast<std::size_t>(lseek(descriptor(), 0, SEEK_END)), '\0');
    if (pread(descriptor(), bytes.data(), bytes.size(), 0) != std::ssize(bytes)) fail(errno);
    return bytes;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Brings a figure back. Into a file, gnuplot would write half of one on a full disk, and succeed.
class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) fail(errno);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends_) close(end);
  }

  int inlet() const { return ends_[1]; }

  /// Waits until the last writer has gone.
  std::string content() {
    close(std::exchange(ends_[1], -1));
    std::string bytes;
    std::string block(1 << 16, '\0');
    while (const ssize_t count = read(ends_[0], block.data(), block.size())) {
      if (count < 0 && errno != EINTR) fail(errno);
      if (count > 0) bytes.append(block, 0, static_cast<std::size_t>(count));
    }
    return bytes;
  }

 private:
  std::array<int, 2> ends_{};
};

struct Finished {
  bool succeeded = false;
  std::string output;
  std::string errors;
};

/// What shows windows may leave a helper behind, which would hold a pipe open.
Finished run_gnuplot(std::string_view commands, bool windows) {
  const Scratch script(commands);
  Pipe output;
  const Scratch errors;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, windows ? errors.descriptor() : output.inlet(),
                                   STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, errors.descriptor(), STDERR_FILENO);
  // A figure must not depend on the user's own start-up file.
  std::array<std::string, 3> words{"gnuplot", "--default-settings",
                                   fmt::format("/dev/fd/{}", script.descriptor())};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  pid_t process = 0;
  const int error = posix_spawnp(&process, "gnuplot", &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error == ENOENT) {
    throw Error(
        "figures are drawn by gnuplot, which is not installed; on Debian or Ubuntu, install "
        "gnuplot-qt, or gnuplot-nox for files alone");
  }
  if (error != 0) fail(error);
  std::string figure = output.content();
  int status = 0;
  while (waitpid(process, &status, 0) < 0) {
    if (errno != EINTR) fail(errno);
  }
  return {status == 0, std::move(figure), errors.content()};
}

/// gnuplot repeats the whole command before it gives the cause.
std::string_view last_line(std::string_view errors) {
  errors = trimmed(errors);
  return trimmed(errors.substr(errors.rfind('\n') + 1));
}

bool has_display() {
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const bool names_one =
        variable.starts_with("DISPLAY=") || variable.starts_with("WAYLAND_DISPLAY=");
    if (names_one && !variable.ends_with('=')) return true;
  }
  return false;
}

}  // namespace

std::string render_plots(std::span<const Plot> plots, PlotFormat format) {
  Finished run = run_gnuplot(file_script(plots, format), false);
  if (!run.succeeded || run.output.empty()) {
    throw Error(fmt::format("gnuplot could not draw the figure: {}", last_line(run.errors)));
  }
  return std::move(run.output);
}

void show_plots(std::span<const Plot> plots) {
  if (!has_display()) {
    throw Error(
        "there is no display for a window; --save_plot FILE.png, .svg or .pdf writes the figures");
  }
  const Finished run = run_gnuplot(window_script(plots), true);
  if (run.succeeded) return;
  throw Error(fmt::format(
      "gnuplot could not open a window{}{}; install gnuplot-qt, or write the figures with "
      "--save_plot FILE.png",
      run.errors.empty() ? "" : ": ", last_line(run.errors)));
}

}  // namespace trajudge::report
