#include "trajudge/io/shared_map.hpp"

namespace trajudge::io {

const std::shared_ptr<const Road>& SharedMap::road() const {
  std::call_once(has_road_, [this] { road_ = road_of(lanes_); });
  return road_;
}

std::shared_ptr<const SharedMap> map_of(const CycleLogOptions& options, Warnings& warnings) {
  if (options.loaded_map || !options.map) return options.loaded_map;
  return std::make_shared<const SharedMap>(*options.map, warnings);
}

}  // namespace trajudge::io
