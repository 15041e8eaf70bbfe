#pragma once

#include <filesystem>
#include <memory>
#include <mutex>

#include "trajudge/io/cycle_log.hpp"
#include "trajudge/io/lanelet_map.hpp"

namespace trajudge::io {

/// A Lanelet2 map that is read once, for any number of logs on any threads.
class SharedMap {
 public:
  /// Throws Error as read_lanelet_map() does.
  SharedMap(const std::filesystem::path& path, Warnings& warnings)
      : lanes_(read_lanelet_map(path, warnings)) {}

  const LaneletMap& lanes() const { return lanes_; }

  /// As road_of(), which the first call runs.
  const std::shared_ptr<const Road>& road() const;

 private:
  LaneletMap lanes_;
  mutable std::once_flag has_road_;
  mutable std::shared_ptr<const Road> road_;
};

/// The map of `options`, read now unless they hold it already. Null if they name none.
std::shared_ptr<const SharedMap> map_of(const CycleLogOptions& options, Warnings& warnings);

}  // namespace trajudge::io
