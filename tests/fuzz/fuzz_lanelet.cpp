// A Lanelet2 map, a route and perhaps a projector.

#include "input.hpp"
#include "trajudge/io/route.hpp"

namespace trajudge::fuzz {

void read(std::string_view input, Warnings& warnings) {
  const auto parts = parts_of(input, 3);
  if (!parts[2].empty()) save("map_projector_info.yaml", parts[2]);
  const io::LaneletMap map = io::read_lanelet_map(save("map.osm", parts[0]), warnings);
  attempt([&] { io::road_of(map); });
  io::route_centerline(map, io::read_route(save("route.yaml", parts[1])));
}

}  // namespace trajudge::fuzz
