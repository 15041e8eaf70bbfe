#pragma once

#include <fmt/format.h>

#include <set>

#include "trajudge/base/warnings.hpp"
#include "trajudge/io/motion_log.hpp"
#include "trajudge/jobs/inspect.hpp"
#include "trajudge/report/text.hpp"
#include "trajudge/trajectory/cadence.hpp"
#include "trajudge/trajectory/poses.hpp"

namespace trajudge::jobs {

using report::counted;
using report::Inventory;
using report::Severity;
using report::Words;
using TopicChoice = std::map<std::string, std::string>;

/// Gathers what the parts of an inspection find.
class Inspector {
 public:
  Inspector(const InspectJob& inspect_job, FunctionRef<void(double)> tell_progress);

  const InspectJob& job;
  FunctionRef<void(double)> progress;
  std::string file;  ///< As an argument of a command.
  report::Inspection result;

  /// Runs one part. Its warnings become findings, and so does an Error, on which it returns false.
  /// `command`, without the program, shows more of the part; if it is empty, `inspect --all` does.
  bool attempt(std::string part, Words command, FunctionRef<void(Warnings&)> work);

  /// A finding of the part that is running. `more` is added to its command.
  void find(Severity severity, std::string text, const Words& more = {});

  /// Gaps and steps back in time, as findings of the part that is running.
  void check_cadence(const std::string& stream, const Cadence& cadence, Stamp origin);

  void list(Inventory inventory) { result.contents.push_back(std::move(inventory)); }

  /// Adds to the report.
  void show(std::optional<report::Section> section);

  /// `command` with the user's parameters, and with `topics`.
  Words with_settings(Words command, const TopicChoice& topics = {}) const;

  /// The user's choice for these roles.
  TopicChoice topics_for(std::initializer_list<std::string_view> roles) const;

  /// Throws the first failure if nothing is known of the file.
  report::Inspection finish() &&;

 private:
  Words own_command() const;

  std::string part_;
  Words command_;
  std::set<std::string> said_;
  std::optional<std::string> first_failure_;
  Inventory gaps_{"gaps", {"stream", "after, s", "length, s"}, {}, true};
};

/// Appends a flag and its value, if there is one.
void add_flag(Words& command, const char* flag, const std::optional<std::filesystem::path>& value);

/// Such as " over 12.5 s at 10 Hz"; empty without time.
std::string pace_of(const Cadence& cadence);

// One for each kind of file.
void inspect_bag(Inspector& inspector);
void inspect_cycles(Inspector& inspector);
void inspect_steps(Inspector& inspector);
void inspect_queries(Inspector& inspector);
void inspect_table(Inspector& inspector);
void inspect_arrays(Inspector& inspector);
void inspect_result(Inspector& inspector);
void inspect_lanelet_map(Inspector& inspector);
void inspect_occupancy_map(Inspector& inspector);
void inspect_route(Inspector& inspector);
void inspect_parameters(Inspector& inspector);
void inspect_urdf(Inspector& inspector);
void inspect_commonroad(Inspector& inspector);

// Parts that several kinds share.

/// Returns the cadence of the cycles that could be read.
Cadence check_ranking(Inspector& inspector);
void check_oscillation(Inspector& inspector, const io::MotionLogOptions& reading);
void check_roughness(Inspector& inspector, std::optional<double> assumed_rate_hz = std::nullopt);

/// Reads the poses of a table, or of a bag's `source`, and looks for jumps. Empty if that fails.
std::optional<PoseSeries> check_path(Inspector& inspector, const std::string& source,
                                     FunctionRef<PoseSeries(Warnings&)> read);

/// Adds them to the report, if there is to be one.
void show_paths(Inspector& inspector, std::vector<PoseSeries> paths);

/// How far two sources of one bag are apart.
void compare_paths(Inspector& inspector, const PoseSeries& reference, const PoseSeries& estimate);

}  // namespace trajudge::jobs
