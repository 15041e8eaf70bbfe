#include "io/motion/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "io/motion/column_names.hpp"
#include "io/numbers.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::io {
namespace {

[[noreturn]] void refuse(const TableLayout& layout, std::string_view problem) {
  constexpr std::size_t most_names = 40;
  std::vector<std::string_view> names;
  for (const TableColumn& column : layout.columns) {
    if (names.size() < most_names) names.emplace_back(column.name);
  }
  throw Error(fmt::format("{}: {}. {}", layout.path.string(), problem,
                          layout.has_header
                              ? fmt::format("Its columns are: {}", fmt::join(names, ", "))
                              : fmt::format("It has no header, so NAME is a number from 1 to {}",
                                            layout.columns.size())));
}

std::size_t named_column(const TableLayout& layout, const std::string& name) {
  std::optional<std::size_t> column = layout.find(name);
  const std::size_t number = parse_number<std::size_t>(name).value_or(0);
  if (!column && number >= 1 && number <= layout.columns.size()) column = number - 1;
  if (!column) refuse(layout, fmt::format("there is no column {}", name));
  return *column;
}

TimeColumn find_time(const TableLayout& layout, const MotionLogOptions& options,
                     Warnings& warnings) {
  if (const auto named = options.columns.find("t"); named != options.columns.end()) {
    return time_column_at(layout, named_column(layout, named->second), options.time_unit, warnings);
  }
  // As in a bag, the time of recording: commands often leave their own stamp at zero.
  if (layout.columns.front().name == "%time") {
    return time_column_at(layout, 0, options.time_unit, warnings);
  }
  const std::optional<TimeColumn> time = find_time_column(layout, options.time_unit, warnings);
  if (!time) refuse(layout, "no column is recognised as time; name it with --column t=NAME");
  return *time;
}

class Chooser {
 public:
  Chooser(const TableLayout& layout, MotionColumns& columns) : layout_(layout), columns_(columns) {
    for (const TableColumn& column : layout.columns) meanings_.push_back(meaning_of(column));
  }

  void name(const std::string& role, const std::string& name) {
    const auto* known = std::ranges::find(role_names, role);
    if (known == role_names.end()) {
      throw Error(fmt::format("--column {}={}: there is no such role; the roles are t, {}", role,
                              name, fmt::join(role_names, ", ")));
    }
    give(static_cast<std::size_t>(known - role_names.begin()), named_column(layout_, name));
  }

  void recognise_the_rest() {
    settle_plain_velocities();
    for (std::size_t role = 0; role < role_names.size(); ++role) {
      if (!columns_.of[role]) recognise(role);
    }
  }

 private:
  /// Plain velocities are the commands, unless other columns are said to be.
  void settle_plain_velocities() {
    const auto is_command = [](const auto& meaning) {
      return meaning && meaning->role <= role::wz;
    };
    const bool has_commands = std::ranges::any_of(meanings_, is_command);
    for (std::optional<ColumnMeaning>& meaning : meanings_) {
      if (!meaning || !meaning->plain || has_commands) continue;
      const auto command = static_cast<role::Index>(meaning->role - role::odom_vx);
      if (!columns_.of[command]) meaning->role = command;
    }
  }

  void recognise(std::size_t role) {
    std::vector<std::size_t> fitting;
    for (std::size_t column = 0; column < meanings_.size(); ++column) {
      if (meanings_[column] && meanings_[column]->role == role) fitting.push_back(column);
    }
    if (fitting.empty()) return;
    const auto doubt = [&](std::size_t column) { return meanings_[column]->doubt; };
    std::ranges::sort(fitting, {},
                      [&](std::size_t column) { return std::pair(doubt(column), column); });
    if (fitting.size() > 1 && doubt(fitting[0]) == doubt(fitting[1])) {
      refuse(layout_,
             fmt::format("both {} and {} could be {}; choose with --column {}=NAME",
                         layout_.columns[fitting[0]].name, layout_.columns[fitting[1]].name,
                         role_names[role], role_names[role]));
    }
    give(role, fitting[0]);
  }

  void give(std::size_t role, std::size_t column) {
    if (layout_.columns[column].kind == ColumnKind::text && role != role::new_plan) {
      refuse(layout_, fmt::format("the column {} holds text where {} needs numbers",
                                  layout_.columns[column].name, role_names[role]));
    }
    columns_.of[role] = {column, factor_to_si(layout_.columns[column])};
    meanings_[column].reset();
  }

  const TableLayout& layout_;
  MotionColumns& columns_;
  std::vector<std::optional<ColumnMeaning>> meanings_;  ///< Of the columns that are still free.
};

}  // namespace

MotionColumns find_motion_columns(const TableLayout& layout, const MotionLogOptions& options,
                                  Warnings& warnings) {
  MotionColumns columns{find_time(layout, options, warnings)};
  Chooser chooser(layout, columns);
  for (const auto& [role, name] : options.columns) {
    if (role != "t") chooser.name(role, name);
  }
  chooser.recognise_the_rest();

  auto& of = columns.of;
  const auto forget = [&](std::size_t first) {
    std::fill(of.begin() + first, of.begin() + role::new_plan, std::nullopt);
  };
  if (of[role::yaw] || !of[role::qz] || !of[role::qw]) forget(role::qx);
  if (!of[role::x] || !of[role::y] || (!of[role::yaw] && !of[role::qw])) {
    if (of[role::x] || of[role::y] || of[role::yaw]) {
      warnings.add(
          layout.path.string() +
          ": the pose is not used, as it lacks one of x, y and yaw; name that with --column");
    }
    forget(role::x);
  }
  if (std::all_of(of.begin(), of.begin() + role::new_plan, std::logical_not())) {
    refuse(layout,
           "no columns are recognised as velocities or as a pose; name them, as in --column "
           "vx=NAME --column wz=NAME");
  }
  return columns;
}

}  // namespace trajudge::io
