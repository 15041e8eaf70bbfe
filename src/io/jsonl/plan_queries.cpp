#include "trajudge/io/plan_queries.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/jsonl/json_lines.hpp"

namespace trajudge::io {
namespace {

class QueryReader {
 public:
  explicit QueryReader(const JsonLines& lines)
      : keys_(lines, {.required = {"pose"},
                      .optional = {"velocity", "plan", "global_plan", "goal", "t", "new_plan"},
                      .skipped = {"name"}}) {}

  const QueryRecord& read(JsonValue object) {
    query_.velocity = {};
    query_.plan.clear();
    query_.stamp.reset();
    query_.new_plan = false;
    goal_.reset();
    keys_.read(object, [&](std::string_view key, JsonValue value) { read_field(key, value); });
    if (query_.plan.empty()) {
      throw Error("there is no plan; give `plan` or `global_plan` as a list of [x, y, yaw]");
    }
    if (!goal_ && !plan_has_yaw_) throw Error("give a `goal`, or a yaw for the plan's last pose");
    query_.goal = goal_.value_or(query_.plan.back());
    return query_;
  }

 private:
  void read_field(std::string_view key, JsonValue value) {
    if (key == "t") {
      query_.stamp = json_stamp(value);
    } else if (key == "new_plan") {
      query_.new_plan = checked(value.get_bool(), "true or false");
    } else if (key == "velocity") {
      const auto [vx, vy, wz] = read_triple(value, 3, "[vx, vy, wz]");
      query_.velocity = {vx, vy, wz};
    } else if (key == "pose") {
      query_.pose = read_triple(value, 3, "[x, y, yaw]");
    } else if (key == "goal") {
      goal_ = read_triple(value, 3, "[x, y, yaw]");
    } else {
      if (!query_.plan.empty()) throw Error("give either plan or global_plan");
      query_.plan_is_global = key == "global_plan";
      for (auto item : checked(value.get_array(), "a list of [x, y, yaw]")) {
        query_.plan.push_back(read_triple(checked(item), 2, "[x, y, yaw] or [x, y]"));
        plan_has_yaw_ = numbers_.size() == 3;
      }
    }
  }

  Pose2 read_triple(JsonValue value, std::size_t least, std::string_view form) {
    numbers_.clear();
    if (json_is_list(value)) json_numbers(value, numbers_);
    if (numbers_.size() < least || numbers_.size() > 3 ||
        !std::ranges::all_of(numbers_, [](double number) { return std::abs(number) < 1e15; })) {
      throw Error("expected finite numbers, as " + std::string(form));
    }
    return {numbers_[0], numbers_[1], numbers_.size() == 3 ? numbers_[2] : 0};
  }

  JsonKeys keys_;
  std::vector<double> numbers_;
  QueryRecord query_;
  std::optional<Pose2> goal_;
  bool plan_has_yaw_ = false;
};

}  // namespace

void read_plan_queries(const std::filesystem::path& path, Warnings& warnings,
                       FunctionRef<void(const QueryRecord&, double progress)> take) {
  JsonLines lines(path, warnings, JsonLines::Layout::indented_too);
  QueryReader reader(lines);
  const QueryRecord* query = nullptr;
  while (lines.next([&](JsonValue object) { query = &reader.read(object); })) {
    try {
      take(*query, lines.progress());
    } catch (const Error& error) {
      throw Error(lines.place() + ": " + error.what());
    }
  }
}

}  // namespace trajudge::io
