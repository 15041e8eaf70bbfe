#include "io/lanelet/projector.hpp"

#include <fmt/format.h>

#include <GeographicLib/LocalCartesian.hpp>
#include <GeographicLib/TransverseMercator.hpp>
#include <GeographicLib/UTMUPS.hpp>
#include <cmath>

#include "io/yaml.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::io {
namespace {

using GeographicLib::Constants;
using GeographicLib::UTMUPS;

struct Origin {
  double latitude = 0;
  double longitude = 0;
};

/// Autoware takes the origin's altitude as 0, whatever the file says.
Origin read_origin(const YamlNode& info) {
  const YamlNode& node = info.at("map_origin");
  const Origin origin{node.at("latitude").as_number(), node.at("longitude").as_number()};
  if (std::abs(origin.latitude) > 90) {
    node.refuse("the latitude is beyond ±90°; are latitude and longitude swapped?");
  }
  return origin;
}

struct UtmPoint {
  int zone = 0;
  bool north = true;
  Point2 position;
};

UtmPoint to_utm(double latitude, double longitude, int zone = UTMUPS::STANDARD) {
  UtmPoint utm;
  try {
    UTMUPS::Forward(latitude, longitude, utm.zone, utm.north, utm.position.x, utm.position.y, zone);
  } catch (const GeographicLib::GeographicErr& error) {
    throw Error(error.what());
  }
  return utm;
}

/// Stays in the origin's zone and hemisphere, so that a map may cross their borders.
Projector utm_projector(Origin origin) {
  return {"LocalCartesianUTM", [start = to_utm(origin.latitude, origin.longitude)](
                                   double latitude, double longitude, double) {
            UtmPoint utm = to_utm(latitude, longitude, start.zone);
            if (utm.north != start.north)
              utm.position.y += (utm.north ? 1 : -1) * UTMUPS::UTMShift();
            return utm.position - start.position;
          }};
}

Projector tangent_plane_projector(Origin origin) {
  return {"LocalCartesian",
          [plane = GeographicLib::LocalCartesian(origin.latitude, origin.longitude)](
              double latitude, double longitude, double height) {
            Point2 point;
            double up = 0;
            plane.Forward(latitude, longitude, height, point.x, point.y, up);
            return point;
          }};
}

Projector transverse_mercator_projector(Origin origin, const YamlNode* scale_factor) {
  const double scale = scale_factor ? scale_factor->as_number() : Constants::UTM_k0();
  if (scale_factor && scale <= 0) scale_factor->refuse("scale_factor must be positive");
  const GeographicLib::TransverseMercator mercator(Constants::WGS84_a(), Constants::WGS84_f(),
                                                   scale);
  const auto project = [mercator, origin](double latitude, double longitude) {
    Point2 point;
    mercator.Forward(origin.longitude, latitude, longitude, point.x, point.y);
    return point;
  };
  return {"TransverseMercator", [project, start = project(origin.latitude, origin.longitude)](
                                    double latitude, double longitude, double) {
            return project(latitude, longitude) - start;
          }};
}

}  // namespace

Projector local_projector() { return {"Local", nullptr}; }

Projector mgrs_projector() {
  return {"MGRS", [](double latitude, double longitude, double) {
            constexpr double square = 100'000;  // m
            const Point2 utm = to_utm(latitude, longitude).position;
            return Point2{std::fmod(utm.x, square), std::fmod(utm.y, square)};
          }};
}

Projector read_projector(const std::filesystem::path& path) {
  const YamlNode info = read_yaml(path);
  const YamlNode& type = info.at("projector_type");
  const std::string name = lower_case(type.as_text());
  if (name == "local") return local_projector();
  if (name == "mgrs") return mgrs_projector();
  if (name == "localcartesianutm") return utm_projector(read_origin(info));
  if (name == "localcartesian") return tangent_plane_projector(read_origin(info));
  if (name == "transversemercator") {
    return transverse_mercator_projector(read_origin(info), info.find("scale_factor"));
  }
  type.refuse(fmt::format(
      "unknown projector_type '{:.60}'; use Local, MGRS, LocalCartesianUTM, LocalCartesian or "
      "TransverseMercator",
      type.text));
}

}  // namespace trajudge::io
