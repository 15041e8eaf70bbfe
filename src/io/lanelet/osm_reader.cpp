#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "io/lanelet/bounds.hpp"
#include "io/lanelet/projector.hpp"
#include "io/lanelet/tags.hpp"
#include "io/numbers.hpp"
#include "io/xml_file.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/lanelet_map.hpp"

namespace trajudge::io {
namespace {

namespace fs = std::filesystem;

/// In metres. A bound that crosses the border of an MGRS square is twice as long.
constexpr double max_bound_length = 50'000;

/// Each lanelet has a copy of its bounds, so one long way that all share could fill the memory.
constexpr std::size_t free_bound_points = 1'000'000;
constexpr std::size_t max_uses_of_a_node = 16;  // on average

/// JOSM keeps deleted elements in the file.
bool is_deleted(pugi::xml_node element) { return attribute(element, "action") == "delete"; }

template <class Number>
Number number(std::string_view text, std::string_view name) {
  const std::optional<Number> value = parse_number<Number>(text);
  if (value && std::isfinite(*value)) return *value;
  throw Error(text.empty() ? fmt::format("{} is missing", name)
                           : fmt::format("{} '{:.60}' is not a number", name, text));
}

/// The elements of one kind, by id. A sorted array costs far less to build than a hash table.
class ElementIndex {
 public:
  struct Entry {
    std::int64_t id = 0;
    pugi::xml_node element;
  };

  explicit ElementIndex(std::string_view kind) : kind_(kind) {}

  void add_if_of_kind(pugi::xml_node element) {
    if (element.name() != kind_ || is_deleted(element)) return;
    entries_.push_back({number<std::int64_t>(attribute(element, "id"), "an id"), element});
  }

  void sort() {
    if (!std::ranges::is_sorted(entries_, {}, &Entry::id))
      std::ranges::sort(entries_, {}, &Entry::id);
    const auto twice = std::ranges::adjacent_find(entries_, {}, &Entry::id);
    if (twice == entries_.end()) return;
    throw Error(fmt::format("two {}s have the id {}; renumber one", kind_, twice->id));
  }

  /// The position in entries() of what the `ref` of `reference` names.
  std::size_t resolve(pugi::xml_node reference) const {
    const auto id = number<std::int64_t>(attribute(reference, "ref"), "a ref");
    const Entry* found = entry(id);
    if (found == nullptr) throw Error(fmt::format("{} {} is not in the file", kind_, id));
    return static_cast<std::size_t>(found - entries_.data());
  }

  /// The element itself, for one that a lanelet can do without. Empty if it is not there.
  pugi::xml_node find(pugi::xml_node reference) const {
    const auto id = parse_number<std::int64_t>(attribute(reference, "ref"));
    const Entry* found = id ? entry(*id) : nullptr;
    return found == nullptr ? pugi::xml_node() : found->element;
  }

  const std::vector<Entry>& entries() const { return entries_; }

 private:
  const Entry* entry(std::int64_t id) const {
    const auto found = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
    return found != entries_.end() && found->id == id ? &*found : nullptr;
  }

  std::string_view kind_;
  std::vector<Entry> entries_;
};

/// Turns elements into lanelets. It projects only the nodes that they use, each once.
class OsmReader {
 public:
  OsmReader(pugi::xml_node osm, const fs::path& path) {
    try {
      for (const pugi::xml_node element : osm.children()) {
        for (ElementIndex* index : {&nodes_, &ways_, &relations_}) index->add_if_of_kind(element);
      }
      for (ElementIndex* index : {&nodes_, &ways_, &relations_}) index->sort();
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", path.string(), error.what()));
    }
    points_.resize(nodes_.entries().size());
    map_.origin = path.string();
    choose_projector(path.parent_path() / "map_projector_info.yaml");
  }

  LaneletMap read(Warnings& warnings) && {
    std::size_t broken = 0;
    std::string first_problem;
    for (const auto& [id, relation] : relations_.entries()) {
      if (lower_case(tag(relation, "type")) != "lanelet") continue;
      try {
        map_.lanelets.push_back(read_lanelet(id, relation, warnings));
      } catch (const Error& error) {
        if (broken++ == 0) first_problem = fmt::format("lanelet {}: {}", id, error.what());
      }
      if (bound_points_ > free_bound_points + max_uses_of_a_node * points_.size()) {
        throw Error(fmt::format(
            "{}: its bounds have more than the limit of {} points plus {} for each node",
            map_.origin, free_bound_points, max_uses_of_a_node));
      }
    }
    if (map_.lanelets.empty()) {
      throw Error(broken == 0 ? map_.origin + ": no relation has type=lanelet; give a Lanelet2 map"
                              : fmt::format("{}: no lanelet is usable with the projector {}; {}",
                                            map_.origin, map_.projector, first_problem));
    }
    if (broken > 0) {
      warnings.add(fmt::format("{}: broken lanelets are left out, {} in all; {}", map_.origin,
                               broken, first_problem));
    }
    return std::move(map_);
  }

 private:
  void choose_projector(const fs::path& info) {
    if (std::error_code ignored; fs::exists(info, ignored)) {
      projector_ = read_projector(info);
      map_.projector = fmt::format("{} (from {})", projector_.name, info.string());
      return;
    }
    const bool on_globe = std::ranges::any_of(nodes_.entries(), [](const auto& node) {
      return parse_number<double>(attribute(node.element, "lat")).value_or(0) != 0 ||
             parse_number<double>(attribute(node.element, "lon")).value_or(0) != 0;
    });
    projector_ = on_globe ? mgrs_projector() : local_projector();
    map_.projector = projector_.name + " (assumed: no map_projector_info.yaml is beside the map)";
  }

  Lanelet read_lanelet(std::int64_t id, pugi::xml_node relation, Warnings& warnings) {
    const std::string_view limit = speed_limit_of(relation);
    Lanelet lanelet{id,
                    read_bound(relation, "left"),
                    read_bound(relation, "right"),
                    std::string(tag(relation, "subtype")),
                    parse_speed(limit),
                    vehicles_allowed(relation)};
    if (!limit.empty() && !lanelet.speed_limit) {
      warnings.add(fmt::format("{}: the speed_limit '{:.60}' is ignored; write 30 or 20 mph",
                               map_.origin, limit));
    }
    align_bounds(lanelet);
    return lanelet;
  }

  /// As in Lanelet2, a regulatory element comes before the tag, and its sign before its sign_type.
  std::string_view speed_limit_of(pugi::xml_node lanelet) const {
    const std::string_view own = tag(lanelet, "speed_limit");
    for (const pugi::xml_node member : lanelet.children("member")) {
      if (attribute(member, "role") != "regulatory_element") continue;
      const pugi::xml_node rule = relations_.find(member);
      if (tag(rule, "subtype") != "speed_limit") continue;
      const pugi::xml_node sign =
          ways_.find(rule.find_child_by_attribute("member", "role", "refers"));
      const std::array texts{tag(sign, "subtype"), tag(rule, "sign_type"), own};
      const auto* usable =
          std::ranges::find_if(texts, [](auto text) { return parse_speed(text).has_value(); });
      // An unknown sign is passed on for the warning.
      return usable != texts.end() ? *usable : texts[texts[0].empty() ? 1 : 0];
    }
    return own;
  }

  std::vector<MapPoint> read_bound(pugi::xml_node relation, std::string_view role) {
    const auto has_role = [&](pugi::xml_node member) { return attribute(member, "role") == role; };
    const auto count = std::count_if(relation.begin(), relation.end(), has_role);
    if (count != 1) throw Error(fmt::format("it has {} {} bounds, and needs one", count, role));
    const auto& [id, way] = ways_.entries()[ways_.resolve(relation.find_child(has_role))];
    std::vector<MapPoint> bound;
    for (const pugi::xml_node reference : way.children("nd")) {
      ++bound_points_;
      const std::size_t index = nodes_.resolve(reference);
      if (!points_[index]) points_[index] = read_point(nodes_.entries()[index]);
      bound.push_back(*points_[index]);
    }
    if (bound.empty()) throw Error(fmt::format("way {} has no nodes", id));
    if (!(bound_length(bound) <= max_bound_length)) {
      throw Error(
          fmt::format("way {} is over {} km long; is a node misplaced, or in another MGRS square?",
                      id, max_bound_length / 1000));
    }
    return bound;
  }

  MapPoint read_point(const ElementIndex::Entry& node) const {
    try {
      const std::string_view ele = tag(node.element, "ele");
      const double z = ele.empty() ? 0 : number<double>(ele, "ele");
      if (!projector_.project) {
        return {number<double>(tag(node.element, "local_x"), "local_x"),
                number<double>(tag(node.element, "local_y"), "local_y"), z};
      }
      const auto latitude = number<double>(attribute(node.element, "lat"), "lat");
      if (std::abs(latitude) > 90) throw Error("lat is beyond ±90°");
      const Point2 point =
          projector_.project(latitude, number<double>(attribute(node.element, "lon"), "lon"), z);
      return {point.x, point.y, z};
    } catch (const Error& error) {
      throw Error(fmt::format("node {}: {}", node.id, error.what()));
    }
  }

  ElementIndex nodes_{"node"};
  ElementIndex ways_{"way"};
  ElementIndex relations_{"relation"};
  std::vector<std::optional<MapPoint>> points_;  ///< Parallel to the nodes.
  std::size_t bound_points_ = 0;
  Projector projector_;
  LaneletMap map_;
};

}  // namespace

const Lanelet* LaneletMap::find(std::int64_t id) const {
  const auto found = std::ranges::lower_bound(lanelets, id, {}, &Lanelet::id);
  return found != lanelets.end() && found->id == id ? &*found : nullptr;
}

LaneletMap read_lanelet_map(const fs::path& path, Warnings& warnings) {
  std::error_code ignored;
  const fs::path file = fs::is_directory(path, ignored) ? path / "lanelet2_map.osm" : path;
  const XmlFile xml(file, {.root = "osm", .name = "Lanelet2 .osm map", .in_place = true});
  return OsmReader(xml.root(), file).read(warnings);
}

}  // namespace trajudge::io
