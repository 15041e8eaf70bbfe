#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "io/bag/messages/common.hpp"
#include "io/motion/columns.hpp"
#include "io/motion/formats.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::io {
namespace {

class TableMotionLog final : public MotionLog {
 public:
  TableMotionLog(const std::filesystem::path& path, const MotionLogOptions& options,
                 Warnings& warnings)
      : table_(path, warnings), columns_(find_motion_columns(table_.layout(), options, warnings)) {}

  bool next(MotionRecord& record) override {
    if (!table_.next()) return false;
    const std::optional<Stamp> stamp = table_.stamp(columns_.time);
    if (!stamp) throw Error(place() + ": the row has no time; fill it in or remove the row");
    values_ = table_.values();
    record = {*stamp, twist_from(role::vx), pose(), twist_from(role::odom_vx)};
    if (const auto& column = columns_.of[role::new_plan]) {
      record.new_plan =
          value(role::new_plan) > 0 || lower_case(table_.text(column->index)) == "true";
    }
    return true;
  }

  std::string place() const override { return table_.layout().place(table_.line_number()); }
  double progress() const override { return table_.progress(); }

  MotionSources sources() const override {
    return {names(role::vx, role::odom_vx), names(role::odom_vx, role::new_plan)};
  }

 private:
  double value(std::size_t role) const {
    const std::optional<ScaledColumn>& column = columns_.of[role];
    return column ? column->to_si * values_[column->index] : 0;
  }

  /// A table that joins several topics leaves the cells of the others empty.
  bool has_any(std::size_t first, std::size_t end) const {
    for (std::size_t role = first; role < end; ++role) {
      if (columns_.of[role] && !std::isnan(value(role))) return true;
    }
    return false;
  }

  std::optional<critics::Twist> twist_from(std::size_t first) const {
    if (!has_any(first, first + 3)) return std::nullopt;
    return critics::Twist{value(first), value(first + 1), value(first + 2)};
  }

  std::optional<Pose2> pose() const {
    if (!has_any(role::x, role::new_plan)) return std::nullopt;
    if (columns_.of[role::yaw]) return Pose2{value(role::x), value(role::y), value(role::yaw)};
    const Point2 forward =
        msg::Pose{0, 0, 0, value(role::qx), value(role::qy), value(role::qz), value(role::qw)}
            .forward();
    return Pose2{value(role::x), value(role::y), std::atan2(forward.y, forward.x)};
  }

  std::string names(std::size_t first, std::size_t end) const {
    const TableLayout& layout = table_.layout();
    std::vector<std::string> found;
    for (std::size_t role = first; role < end; ++role) {
      if (!columns_.of[role]) continue;
      const std::size_t index = columns_.of[role]->index;
      found.push_back(layout.has_header ? layout.columns[index].name
                                        : fmt::format("column {}", index + 1));
    }
    return fmt::format("{}", fmt::join(found, ", "));
  }

  TableReader table_;
  MotionColumns columns_;
  std::span<const double> values_;
};

}  // namespace

std::unique_ptr<MotionLog> open_motion_table(const std::filesystem::path& path,
                                             const MotionLogOptions& options, Warnings& warnings) {
  return std::make_unique<TableMotionLog>(path, options, warnings);
}

}  // namespace trajudge::io
