#pragma once

#include <chrono>
#include <exception>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "console.hpp"
#include "limits.hpp"
#include "trajudge/base/warnings.hpp"
#include "trajudge/io/output_group.hpp"

namespace trajudge::report {
struct Page;
struct Section;
}  // namespace trajudge::report

namespace trajudge::cli {

/// The values of the flags that the commands share.
struct SharedFlags {
  std::string program;       ///< As the user typed it.
  std::string command_line;  ///< As a shell would take it.
  std::optional<std::filesystem::path> report;
  bool json = false;
  bool timing = false;
  int threads = 0;  ///< 0 means one per core.
  std::vector<Limit> limits;
  std::vector<std::filesystem::path> parameter_files;
  std::vector<std::string> overrides;         ///< Each is "key=value".
  std::map<std::string, std::string> topics;  ///< By role.
  std::vector<std::filesystem::path> plugins;
};

/// Ends a command whose only product was text that nobody reads any more.
struct ReaderLeft : std::exception {};

/// What the frame gives a command while it runs.
class Invocation {
 public:
  Invocation(const SharedFlags& flags, bool must_finish, Console& console)
      : flags_(flags), must_finish_(must_finish), console_(console) {}

  const SharedFlags& flags() const { return flags_; }

  /// Whether an output file or a limit needs the whole work, even when nothing more is printed.
  bool must_finish() const { return must_finish_; }

  /// The frame prints them on standard error.
  Warnings& warnings() { return warnings_; }

  /// Writes to standard output.
  void print(std::string_view text);

  /// With --timing, and without --json, adds that line to the table.
  void print_timing(std::chrono::duration<double, std::milli> time);

  /// For outputs that no option names.
  void insist_on_finishing() { must_finish_ = true; }

  /// Prints what is pending, and puts all files that were written in place.
  void publish();

  bool wants_report() const { return flags_.report.has_value(); }

  /// Writes the file of --report, with the command line and the warnings so far.
  void write_report(report::Page page);

  /// Likewise, if a job has made a section.
  void write_report(std::optional<report::Section> section);

  /// Says how much of the work is done, from 0 to 1. It is cheap enough to call for every cycle.
  void progress(double share);

  /// Tells of an input that was passed over. The command goes on, and ends as refused.
  void report_failure(std::string_view message);
  std::size_t failures() const { return failures_; }

  /// Prints the warnings that have not been printed yet.
  void tell_warnings();

 private:
  const SharedFlags& flags_;
  bool must_finish_;
  Console& console_;
  io::OutputGroup outputs_;
  Warnings warnings_;
  std::size_t warnings_told_ = 0;
  std::size_t failures_ = 0;
};

}  // namespace trajudge::cli
