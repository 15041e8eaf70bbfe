#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "trajudge/base/warnings.hpp"
#include "trajudge/replay/cycle.hpp"

namespace trajudge::io {

struct BagMessage;
class SharedMap;

struct CycleLogOptions {
  std::optional<std::filesystem::path> map;    ///< A Lanelet2 .osm file.
  std::optional<std::filesystem::path> route;  ///< A route as YAML; it replaces the log's own.
  std::map<std::string, std::string> topics;   ///< Topics chosen by hand, by role.
  /// Reads the objects and the road of every cycle, and not only where a candidate has no risk.
  bool every_scene = false;
  bool driven = false;                          ///< Reads the driven path of lines that have one.
  std::shared_ptr<const SharedMap> loaded_map;  ///< Spares reading `map` again for each log.
};

/// What a log says of a candidate's points beyond what is ranked. A column that it lacks is empty.
struct ExtraColumns {
  std::span<const double> z;
  std::span<const double> a;
  std::span<const double> yaw_rate;
  std::span<const double> steer;
};

/// A recording, read one cycle at a time.
class CycleLog : public replay::CycleSource {
 public:
  /// The share of the log that has been read, from 0 to 1.
  virtual double progress() const = 0;

  /// The topic that the candidates come from; empty unless the log is a bag.
  virtual std::string candidates_topic() const { return {}; }

  // These two let a writer pass the last cycle's candidates on unchanged. What they return is valid
  // until the next cycle is read.

  /// The message that held the candidates; null unless the log is a bag.
  virtual const BagMessage* candidates_message() const { return nullptr; }

  virtual ExtraColumns extra_columns(std::size_t /*candidate*/) const { return {}; }
};

/// Opens a bag or JSON Lines, told apart by content. `warnings` must outlive the log.
std::unique_ptr<CycleLog> open_cycle_log(const std::filesystem::path& path,
                                         const CycleLogOptions& options, Warnings& warnings);

}  // namespace trajudge::io
