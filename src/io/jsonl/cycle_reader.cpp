#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/jsonl/extra_columns.hpp"
#include "io/jsonl/json_lines.hpp"
#include "io/jsonl/scene_reader.hpp"
#include "io/numbers.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/jsonl_cycles.hpp"
#include "trajudge/io/route.hpp"
#include "trajudge/io/shared_map.hpp"

namespace trajudge::io {
namespace {

/// Stands for a stamp that is not given, until the whole line is read.
constexpr Stamp no_stamp = Stamp::min();

std::optional<RiskLevel> read_risk(JsonValue value) {
  const std::string_view text = trimmed(json_text(value));
  if (text.empty()) return std::nullopt;
  if (const std::optional<RiskLevel> named = parse_risk_level(text)) return named;
  const std::optional level = parse_number<std::size_t>(text);
  if (level && *level < risk_level_names.size()) return static_cast<RiskLevel>(*level);
  throw Error(fmt::format("'{:.60}' is none of {}", text, fmt::join(risk_level_names, ", ")));
}

/// Reads the objects of `candidates`, reusing its memory from one to the next.
class CandidateReader {
 public:
  explicit CandidateReader(const JsonLines& lines)
      : keys_(lines, {.required = {"t", "x", "y", "yaw", "v"},
                      .optional = {"id", "generator", "risk", "stamp", "v_lat"},
                      .skipped = {"z", "a", "yaw_rate", "steer"}}) {}

  void read_all(JsonValue list, CandidateBatch& batch) {
    for (auto item : checked(list.get_array(), "a list")) {
      const JsonValue candidate = checked(item);
      info_.id.clear();
      try {
        read(candidate, batch);
      } catch (const Error& error) {
        const std::string id = info_.id.empty() ? "" : fmt::format(" ({:.60})", info_.id);
        throw Error(fmt::format("candidate {}{}: {}", batch.size(), id, error.what()));
      }
    }
  }

 private:
  static constexpr std::array<std::string_view, 6> column_names{"t", "x", "y", "yaw", "v", "v_lat"};

  void read(JsonValue candidate, CandidateBatch& batch) {
    auto& [t, x, y, yaw, v, v_lat] = columns_;
    bool has_id = false;
    info_.generator.clear();
    info_.risk.reset();
    info_.stamp = no_stamp;
    v_lat.clear();
    keys_.read(candidate, [&](std::string_view key, JsonValue value) {
      if (const auto* name = std::ranges::find(column_names, key); name != column_names.end()) {
        json_numbers(value, columns_[static_cast<std::size_t>(name - column_names.begin())]);
      } else if (key == "id") {
        info_.id = json_text(value);
        has_id = true;
      } else if (key == "generator") {
        info_.generator = json_text(value);
      } else if (key == "risk") {
        info_.risk = read_risk(value);
      } else {
        info_.stamp = json_stamp(value);
      }
    });
    batch.add(info_, CandidatePoints{t, x, y, yaw, v, v_lat});
    if (!has_id) batch.info(batch.size() - 1).id = std::to_string(batch.size() - 1);
  }

  JsonKeys keys_;
  CandidateInfo info_;
  std::array<std::vector<double>, column_names.size()> columns_;
};

/// Reads `centerline`: a list of points, or a list of such lists for a route in pieces.
class CenterlineReader {
 public:
  /// Replaces `current` only if the route differs from it.
  void read(JsonValue value, std::shared_ptr<const Centerline>& current) {
    count_ = 0;
    bool in_pieces = false;
    bool in_points = false;
    for (auto item : checked(value.get_array(), "a list of [x, y] points")) {
      const JsonValue entry = checked(item);
      const bool is_piece = read_point_or_piece(entry);
      (is_piece ? in_pieces : in_points) = true;
    }
    read_.pieces.resize(count_);
    const auto is_short = [](const Polyline& piece) { return piece.size() < 2; };
    if (in_pieces && in_points) throw Error("expected a list of [x, y] points");
    if (std::ranges::any_of(read_.pieces, is_short)) throw Error("expected two or more points");
    if (read_.pieces.empty()) {
      current.reset();
    } else if (!current || *current != read_) {
      current = std::make_shared<const Centerline>(read_);
    }
  }

 private:
  bool read_point_or_piece(JsonValue entry) {
    bool is_piece = false;
    numbers_.clear();
    for (auto item : checked(entry.get_array(), "a list of [x, y] points")) {
      const JsonValue part = checked(item);
      if (json_is_list(part)) {
        if (!std::exchange(is_piece, true)) start_piece();
        json_numbers(part, numbers_);
        add_point();
      } else {
        numbers_.push_back(json_number(part));
      }
    }
    if (is_piece) return true;
    if (count_ == 0) start_piece();
    add_point();
    return false;
  }

  void start_piece() {
    if (++count_ > read_.pieces.size()) read_.pieces.emplace_back();
    read_.pieces[count_ - 1].clear();
  }

  void add_point() {
    Polyline& piece = read_.pieces[count_ - 1];
    if (numbers_.size() < 2 || numbers_.size() > 3 || !std::isfinite(numbers_[0] + numbers_[1])) {
      throw Error(fmt::format("point {} must be [x, y] with finite numbers", piece.size()));
    }
    piece.push_back({numbers_[0], numbers_[1]});
  }

  Centerline read_;
  std::size_t count_ = 0;  ///< The pieces of read_ that belong to the current line.
  std::vector<double> numbers_;
};

class JsonlCycleLog final : public CycleLog {
 public:
  JsonlCycleLog(const std::filesystem::path& path, const CycleLogOptions& options,
                const SharedMap* map, Warnings& warnings)
      : lines_(path, warnings),
        scene_(lines_, map ? map->road() : nullptr),
        route_is_given_(options.route.has_value()),
        every_scene_(options.every_scene),
        reads_driven_(options.driven) {
    if (options.route) {
      if (!map)
        throw Error(options.route->string() + ": a route needs its map; add --map FILE.osm");
      Centerline centerline = route_centerline(map->lanes(), read_route(*options.route));
      if (!centerline.pieces.empty()) {
        centerline_ = std::make_shared<const Centerline>(std::move(centerline));
      }
    }
    if (!options.topics.empty()) {
      throw Error(path.string() + ": JSON Lines have no topics; leave out --topic");
    }
  }

  bool next(replay::Cycle& cycle) override {
    extras_.forget();
    return lines_.next([&](JsonValue record) { read_cycle(record, cycle); });
  }

  double progress() const override { return lines_.progress(); }

  ExtraColumns extra_columns(std::size_t candidate) const override { return extras_.of(candidate); }

 private:
  void read_cycle(JsonValue record, replay::Cycle& cycle) {
    cycle.stamp = no_stamp;
    cycle.ego.reset();
    cycle.speed_limit.reset();
    cycle.candidates.clear();
    cycle.driven = {};
    scene_.start_line();
    cycle_keys_.read(record, [&](std::string_view key, JsonValue value) {
      if (key == "candidates") {
        candidates_.read_all(value, cycle.candidates);
      } else if (key == "stamp") {
        cycle.stamp = json_stamp(value);
      } else if (key == "ego") {
        cycle.ego = read_ego(value);
      } else if (key == "centerline" && !route_is_given_) {
        centerlines_.read(value, centerline_);
      } else if (key == "driven" && reads_driven_) {
        read_driven(value, cycle.driven);
      } else if (key == "speed_limit") {
        cycle.speed_limit = json_number(value);
        if (!(*cycle.speed_limit >= 0)) throw Error("expected a speed of 0 m/s or more");
      } else {
        scene_.note(key, value);
      }
    });
    cycle.centerline = centerline_;
    complete_stamps(cycle);
    scene_.end_line(cycle, every_scene_ || cycle.lacks_risks());
  }

  std::optional<EgoState> read_ego(JsonValue object) {
    EgoState ego{.v_known = false};
    ego_keys_.read(object, [&](std::string_view key, JsonValue value) {
      const double number = json_number(value);
      if (key == "x") ego.x = number;
      if (key == "y") ego.y = number;
      if (key == "yaw") ego.yaw = number;
      if (key == "v") {
        ego.v = number;
        ego.v_known = true;
      }
    });
    if (std::isfinite(ego.x + ego.y + ego.yaw + ego.v)) return ego;
    lines_.warn("the ego state is not finite, so the cycle has none");
    return std::nullopt;
  }

  void read_driven(JsonValue object, replay::DrivenPath& path) {
    driven_keys_.read(object, [&](std::string_view key, JsonValue value) {
      std::vector<double>& position = key == "x" ? path.x : path.y;
      std::vector<double>& column = key == "t" ? path.t : position;
      json_numbers(value, column);
      if (!std::ranges::all_of(column, [](double number) { return std::isfinite(number); })) {
        throw Error("expected finite numbers");
      }
    });
    if (path.x.size() != path.t.size() || path.y.size() != path.t.size()) {
      throw Error("t, x and y must be equally long");
    }
    if (!std::ranges::is_sorted(path.t)) throw Error("t must not decrease");
    if (!path.t.empty() && path.t.front() > 60) throw Error("t must count from the line's stamp");
  }

  void complete_stamps(replay::Cycle& cycle) {
    CandidateBatch& batch = cycle.candidates;
    if (cycle.stamp == no_stamp) {
      for (const CandidateInfo& info : batch.view().info) {
        cycle.stamp = std::max(cycle.stamp, info.stamp);
      }
    }
    if (!batch.empty()) check_clock(cycle.stamp != no_stamp);
    if (cycle.stamp == no_stamp) cycle.stamp = last_stamp_;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (batch.info(i).stamp == no_stamp) batch.info(i).stamp = cycle.stamp;
    }
    last_stamp_ = cycle.stamp;
  }

  /// A made-up stamp among real ones would compare plans at the wrong times.
  void check_clock(bool stamped) {
    if (stamped_.value_or(stamped) != stamped) {
      throw Error(stamped ? "this line has a stamp, but those before it have none; give each one"
                          : "the key stamp is missing, though the lines before have it");
    }
    if (stamped_.has_value() && !stamped && !std::exchange(warned_of_stamp_, true)) {
      lines_.warn("the log has no stamps, so every cycle is taken to be at time 0");
    }
    stamped_ = stamped;
  }

  JsonLines lines_;
  JsonKeys cycle_keys_{
      lines_,
      {.required = {"candidates"},
       .optional = {"stamp", "ego", "centerline", "objects", "objects_stamp", "drivable",
                    "drivable_speed_limits", "speed_limit", "driven"}}};
  JsonKeys driven_keys_{lines_, {.required = {"t", "x", "y"}, .skipped = {"z", "yaw", "v"}}};
  JsonKeys ego_keys_{lines_, {.required = {"x", "y", "yaw"}, .optional = {"v"}, .skipped = {"z"}}};
  CandidateReader candidates_{lines_};
  mutable ExtraColumnsReader extras_{lines_};
  CenterlineReader centerlines_;
  std::shared_ptr<const Centerline> centerline_;
  SceneReader scene_;
  bool route_is_given_;
  bool every_scene_;
  bool reads_driven_;
  Stamp last_stamp_{};
  std::optional<bool> stamped_;  ///< Empty until a line has candidates.
  bool warned_of_stamp_ = false;
};

}  // namespace

std::unique_ptr<CycleLog> open_jsonl_cycle_log(const std::filesystem::path& path,
                                               const CycleLogOptions& options, Warnings& warnings) {
  return std::make_unique<JsonlCycleLog>(path, options, map_of(options, warnings).get(), warnings);
}

}  // namespace trajudge::io
