#include <algorithm>
#include <array>

#include "io/jsonl/json_lines.hpp"
#include "io/motion/columns.hpp"
#include "io/motion/formats.hpp"

namespace trajudge::io {
namespace {

/// The keys are the roles of a table's columns, less the quaternion.
constexpr auto number_keys = std::span(role_names).first<role::qx>();

JsonKeys::Names key_names() {
  JsonKeys::Names names{.required = {"t"}, .optional = {number_keys.begin(), number_keys.end()}};
  names.optional.emplace_back("new_plan");
  return names;
}

class LinesMotionLog final : public MotionLog {
 public:
  LinesMotionLog(const std::filesystem::path& path, Warnings& warnings)
      : lines_(path, warnings), keys_(lines_, key_names()) {}

  bool next(MotionRecord& record) override {
    return lines_.next([&](JsonValue object) { read(object, record); });
  }

  std::string place() const override { return lines_.place(); }
  double progress() const override { return lines_.progress(); }
  MotionSources sources() const override { return {}; }

 private:
  void read(JsonValue object, MotionRecord& record) {
    record = {};
    std::array<std::optional<double>, number_keys.size()> numbers;
    keys_.read(object, [&](std::string_view key, JsonValue value) {
      if (key == "t") {
        record.stamp = json_stamp(value);
      } else if (key == "new_plan") {
        record.new_plan = checked(value.get_bool(), "true or false");
      } else {
        const auto index = std::ranges::find(number_keys, key) - number_keys.begin();
        numbers[static_cast<std::size_t>(index)] = json_number(value);
      }
    });
    const auto twist_from = [&](std::size_t first) -> std::optional<critics::Twist> {
      const auto part = std::span(numbers).subspan(first, 3);
      if (!part[0] && !part[1] && !part[2]) return std::nullopt;
      return critics::Twist{part[0].value_or(0), part[1].value_or(0), part[2].value_or(0)};
    };
    record.command = twist_from(role::vx);
    record.twist = twist_from(role::odom_vx);
    if (numbers[role::x] && numbers[role::y] && numbers[role::yaw]) {
      record.pose = {*numbers[role::x], *numbers[role::y], *numbers[role::yaw]};
    } else if (numbers[role::x] || numbers[role::y] || numbers[role::yaw]) {
      throw Error("a pose needs all of x, y and yaw");
    }
  }

  JsonLines lines_;
  JsonKeys keys_;
};

}  // namespace

std::unique_ptr<MotionLog> open_motion_lines(const std::filesystem::path& path,
                                             Warnings& warnings) {
  return std::make_unique<LinesMotionLog>(path, warnings);
}

}  // namespace trajudge::io
