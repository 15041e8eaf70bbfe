#pragma once

#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/jsonl/json_lines.hpp"
#include "trajudge/replay/cycle.hpp"

namespace trajudge::io {

/// Reads `objects` and the road. It notes their text as it passes, and parses it only for cycles
/// that need it, so a log with risks is replayed as if it had neither.
class SceneReader {
 public:
  /// A `map_road` replaces those of the log.
  SceneReader(const JsonLines& lines, std::shared_ptr<const Road> map_road);

  /// Before each line.
  void start_line();

  /// Takes `objects`, `objects_stamp`, `drivable` or `drivable_speed_limits`; ignores other keys.
  void note(std::string_view key, JsonValue value);

  /// After each line. The objects stay null unless `wanted`, and so does a road that is not parsed.
  void end_line(replay::Cycle& cycle, bool wanted);

 private:
  struct PathHeader {
    double confidence = std::numeric_limits<double>::quiet_NaN();
    std::optional<double> dt;
  };

  /// `text` must be followed by simdjson's padding.
  void parse_list(std::string_view text, std::string_view item_name,
                  FunctionRef<void(JsonValue)> read);
  Object read_object(JsonValue value, std::size_t index);
  PathHeader read_path(JsonValue value);  ///< Its poses go into the columns below.
  void read_paths(JsonValue list, Object& object, bool& has_yaw);
  void parse_road();

  JsonKeys object_keys_;
  JsonKeys path_keys_;
  const JsonLines& lines_;
  simdjson::ondemand::parser parser_;
  std::vector<double> x_, y_, yaw_;

  // Of the current line.
  std::string_view objects_text_;
  std::optional<Stamp> objects_stamp_;
  std::string_view drivable_text_;
  std::vector<double> given_limits_;

  bool road_is_given_;
  std::shared_ptr<const Road> road_;
  std::string road_text_;  ///< The latest `drivable`.
  std::vector<double> road_limits_;
  std::size_t unparsed_since_ = 0;  ///< The number of its record, or 0 once `road_` is made of it.
};

}  // namespace trajudge::io
