#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "trajudge/base/warnings.hpp"
#include "trajudge/critics/twist.hpp"
#include "trajudge/geometry/pose2.hpp"
#include "trajudge/io/bag.hpp"
#include "trajudge/io/table.hpp"
#include "trajudge/io/topic_choice.hpp"

namespace trajudge::io {

/// One message or row. Its values are as recorded, so they may not be finite.
struct MotionRecord {
  Stamp stamp{};
  std::optional<critics::Twist> command;
  std::optional<Pose2> pose;
  std::optional<critics::Twist> twist;  ///< Measured.
  bool new_plan = false;
};

/// Names of a table's columns by role, as the user gave them.
using ColumnOverrides = std::map<std::string, std::string>;

struct MotionLogOptions {
  TopicOverrides topics;  ///< For the roles "command" and "odometry".
  ColumnOverrides columns;
  std::optional<TimeUnit> time_unit;
  std::optional<Bag> bag;  ///< The log, if it is open already.
};

/// The topics or columns that are read; empty for JSON Lines and for what the log lacks.
struct MotionSources {
  std::string commands;
  std::string odometry;
};

/// A mobile robot's commands and odometry, in the order of recording.
class MotionLog {
 public:
  virtual ~MotionLog() = default;

  /// False at the end. Throws Error for bad input.
  virtual bool next(MotionRecord& record) = 0;

  /// The file and the line or topic of the last record.
  virtual std::string place() const = 0;

  virtual double progress() const = 0;
  virtual MotionSources sources() const = 0;
};

/// Opens a bag, a table or JSON Lines, by content. A pipe is taken for JSON Lines unless columns
/// are named. `warnings` must outlive the log.
std::unique_ptr<MotionLog> open_motion_log(const std::filesystem::path& path,
                                           const MotionLogOptions& options, Warnings& warnings);

}  // namespace trajudge::io
