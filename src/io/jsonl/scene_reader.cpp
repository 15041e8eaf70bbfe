#include "io/jsonl/scene_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace trajudge::io {
namespace {

std::string_view list_text(JsonValue value) {
  return checked(checked(value.get_array(), "a list").raw_json());
}

Polygon read_polygon(JsonValue list) {
  Polygon polygon;
  std::vector<double> numbers;
  for (auto item : checked(list.get_array(), "a list of [x, y] points")) {
    const JsonValue point = checked(item);
    if (!json_is_list(point)) throw Error("expected a list of [x, y] points");
    json_numbers(point, numbers);
    if (numbers.size() < 2 || numbers.size() > 3) {
      throw Error(fmt::format("point {} must be [x, y]", polygon.size()));
    }
    polygon.push_back({numbers[0], numbers[1]});
  }
  return polygon;
}

/// The keys of an object that give its shape.
struct GivenShape {
  std::optional<double> length;
  std::optional<double> width;
  std::optional<double> radius;
  std::optional<Polygon> polygon;

  Shape make() && {
    const int given = (length || width ? 1 : 0) + (radius ? 1 : 0) + (polygon ? 1 : 0);
    if (given != 1 || length.has_value() != width.has_value()) {
      throw Error("needs exactly one shape: length and width, a radius, or a polygon");
    }
    if (polygon) return Shape::polygon(std::move(*polygon));
    return radius ? Shape::circle(*radius) : Shape::box(*length, *width);
  }
};

bool same_limits(const std::vector<double>& a, const std::vector<double>& b) {
  return std::ranges::equal(
      a, b, [](double p, double q) { return p == q || (std::isnan(p) && std::isnan(q)); });
}

}  // namespace

SceneReader::SceneReader(const JsonLines& lines, std::shared_ptr<const Road> map_road)
    : object_keys_(
          lines, {.required = {"paths"},
                  .optional = {"id", "length", "width", "radius", "polygon", "appears", "vanishes"},
                  .skipped = {"height", "label", "type"}}),
      path_keys_(
          lines,
          {.required = {"x", "y"}, .optional = {"yaw", "dt", "confidence"}, .skipped = {"z"}}),
      lines_(lines),
      road_is_given_(map_road != nullptr),
      road_(std::move(map_road)) {}

void SceneReader::start_line() {
  objects_text_ = {};
  objects_stamp_.reset();
  drivable_text_ = {};
  given_limits_.clear();
}

void SceneReader::note(std::string_view key, JsonValue value) {
  if (key == "objects") objects_text_ = list_text(value);
  if (key == "objects_stamp") objects_stamp_ = json_stamp(value);
  if (key == "drivable" && !road_is_given_) drivable_text_ = list_text(value);
  if (key == "drivable_speed_limits") json_numbers(value, given_limits_);
}

void SceneReader::end_line(replay::Cycle& cycle, bool wanted) {
  if (drivable_text_.empty() && !given_limits_.empty() && !road_is_given_) {
    throw Error("drivable_speed_limits needs drivable on the same line");
  }
  if (!drivable_text_.empty() &&
      (drivable_text_ != road_text_ || !same_limits(given_limits_, road_limits_))) {
    road_text_.reserve(drivable_text_.size() + simdjson::SIMDJSON_PADDING);
    road_text_ = drivable_text_;
    road_limits_ = given_limits_;
    unparsed_since_ = lines_.count() + 1;
    road_.reset();
  }
  if (wanted && unparsed_since_ > 0) parse_road();
  cycle.road = road_;
  cycle.objects.reset();
  if (!wanted || objects_text_.empty()) return;
  Objects objects{objects_stamp_.value_or(cycle.stamp)};
  parse_list(objects_text_, "object", [&](JsonValue value) {
    objects.list.push_back(read_object(value, objects.list.size()));
  });
  cycle.objects = std::make_shared<const Objects>(std::move(objects));
}

void SceneReader::parse_list(std::string_view text, std::string_view item_name,
                             FunctionRef<void(JsonValue)> read) {
  auto document =
      checked(parser_.iterate(text.data(), text.size(), text.size() + simdjson::SIMDJSON_PADDING));
  std::size_t index = 0;
  try {
    for (auto item : checked(document.get_array())) {
      read(checked(item));
      ++index;
    }
  } catch (const Error& error) {
    throw Error(fmt::format("{} {}: {}", item_name, index, error.what()));
  }
}

Object SceneReader::read_object(JsonValue value, std::size_t index) {
  Object object{.id = std::to_string(index)};
  GivenShape shape;
  bool has_yaw = false;
  object_keys_.read(value, [&](std::string_view key, JsonValue field) {
    if (key == "id") object.id = json_text(field);
    if (key == "paths") read_paths(field, object, has_yaw);
    if (key == "length") shape.length = json_number(field);
    if (key == "width") shape.width = json_number(field);
    if (key == "radius") shape.radius = json_number(field);
    if (key == "polygon") shape.polygon = read_polygon(field);
    if (key == "appears") object.appears = json_number(field);
    if (key == "vanishes") object.vanishes = json_number(field);
  });
  object.shape = std::move(shape).make();
  object.check();
  if (!has_yaw && object.shape.kind() != Shape::Kind::circle) {
    throw Error("paths: the key yaw is missing; only a circle can do without");
  }
  return object;
}

SceneReader::PathHeader SceneReader::read_path(JsonValue value) {
  PathHeader header;
  yaw_.clear();
  path_keys_.read(value, [&](std::string_view key, JsonValue field) {
    if (key == "x") json_numbers(field, x_);
    if (key == "y") json_numbers(field, y_);
    if (key == "yaw") json_numbers(field, yaw_);
    if (key == "dt") header.dt = json_number(field);
    if (key == "confidence") header.confidence = json_number(field);
  });
  if (y_.size() != x_.size() || (!yaw_.empty() && yaw_.size() != x_.size())) {
    throw Error(
        fmt::format("x, y and yaw have {}, {} and {} values", x_.size(), y_.size(), yaw_.size()));
  }
  if (x_.size() > 1 && !header.dt) throw Error("the key dt is missing");
  return header;
}

void SceneReader::read_paths(JsonValue list, Object& object, bool& has_yaw) {
  std::optional<double> most;
  for (auto item : checked(list.get_array(), "a list")) {
    const auto [confidence, dt] = read_path(checked(item));
    if (x_.empty()) continue;
    if (most && std::isnan(*most) != std::isnan(confidence)) {
      throw Error("only some of them have a confidence; give each one, as the highest counts");
    }
    if (most && (std::isnan(confidence) || confidence <= *most)) continue;
    most = confidence;
    has_yaw = !yaw_.empty();
    object.dt = dt.value_or(object.dt);
    object.path.resize(x_.size());
    for (std::size_t i = 0; i < x_.size(); ++i)
      object.path[i] = {x_[i], y_[i], has_yaw ? yaw_[i] : 0};
  }
}

void SceneReader::parse_road() {
  const std::size_t record = std::exchange(unparsed_since_, 0);
  try {
    std::vector<Road::Area> areas;
    parse_list(road_text_, "polygon",
               [&](JsonValue value) { areas.push_back({read_polygon(value)}); });
    if (!road_limits_.empty() && road_limits_.size() != areas.size()) {
      throw Error(fmt::format("it has {} polygons, but there are {} drivable_speed_limits",
                              areas.size(), road_limits_.size()));
    }
    for (std::size_t i = 0; i < road_limits_.size(); ++i) {
      if (road_limits_[i] < 0) {
        throw Error(fmt::format("polygon {} has the speed limit {}; give m/s, or null for none", i,
                                road_limits_[i]));
      }
      if (road_limits_[i] >= 0) areas[i].speed_limit = road_limits_[i];
    }
    if (!areas.empty()) road_ = std::make_shared<const Road>(std::move(areas));
  } catch (const Error& error) {
    const bool earlier = record <= lines_.count();
    throw Error(fmt::format("drivable{}: {}",
                            earlier ? fmt::format(" of cycle {}", record - 1) : "", error.what()));
  }
}

}  // namespace trajudge::io
