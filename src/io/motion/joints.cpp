// Which columns hold joints, and which joints of the robot they are.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numbers>

#include "io/motion/roles.hpp"
#include "io/numbers.hpp"
#include "io/poses/named_columns.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::io {
namespace {

std::string name_of(const TableLayout& layout, std::size_t column) {
  const std::string& name = layout.columns[column].name;
  return name.empty() ? fmt::format("column {}", column + 1) : name;
}

double scale_of(const TableColumn& column) {
  const std::string unit = unit_of(column);
  if (unit.starts_with("deg") || unit == "°") return std::numbers::pi / 180;
  return unit == "mm" ? 1e-3 : 1;
}

/// Counters, flags, labels and further clocks, which smoothing would spoil.
bool is_bookkeeping(const Sheet& sheet, std::size_t column) {
  const std::string key = sheet.layout().columns[column].key();
  if (key.find("time") != std::string::npos || key.find("stamp") != std::string::npos) return true;
  const auto values = sheet.column(column);
  if (std::ranges::any_of(values, [](double value) { return value > std::floor(value); }))
    return false;
  std::size_t changes = 0;
  for (std::size_t k = 1; k < values.size(); ++k) changes += values[k] != values[k - 1] ? 1 : 0;
  const auto [least, most] = std::ranges::minmax(values);
  // Whole numbers that change often and widely are an encoder's ticks.
  return changes > 0 &&
         (std::ranges::is_sorted(values) || !(most - least > 16) || 20 * changes < values.size());
}

std::vector<std::size_t> chosen_columns(const TableLayout& layout,
                                        std::span<const std::size_t> columns,
                                        std::span<const std::string> names) {
  std::vector<std::size_t> chosen;
  for (const std::string& name : names) {
    const std::size_t column =
        layout.find(name).value_or(parse_number<std::size_t>(name).value_or(0) - 1);
    if (std::ranges::count(columns, column) == 0) {
      throw Error(
          fmt::format("{}: has no column '{}' that could be a joint", layout.path.string(), name));
    }
    if (std::ranges::count(chosen, column) == 0) chosen.push_back(column);
  }
  return chosen;
}

class RobotMatcher {
 public:
  RobotMatcher(const Sheet& sheet, const Robot& robot, Warnings& warnings)
      : sheet_(sheet), layout_(sheet.layout()), robot_(robot), warnings_(warnings) {}

  /// Keeps the joints that the robot has.
  void match(std::vector<JointColumn>& joints) const {
    std::map<std::string, std::size_t> by_key;
    for (std::size_t j = 0; j < robot_.joints().size(); ++j) {
      if (robot_.joints()[j].moves()) by_key.emplace(TableColumn{robot_.joints()[j].name}.key(), j);
    }
    for (JointColumn& joint : joints) {
      const TableColumn& column = layout_.columns[joint.column];
      const std::string key = column.key();
      const auto without = [&](const std::string& end) {
        return key.ends_with(end) ? key.substr(0, key.size() - end.size()) : key;
      };
      const std::string bare = without(unit_of(column));
      for (const std::string& spelling :
           {key, bare, bare + "joint", without("pos"), without("position")}) {
        auto found = by_key.extract(spelling);
        if (found.empty()) continue;
        joint.joint.robot_joint = found.mapped();
        break;
      }
    }
    if (std::ranges::none_of(joints, is_matched)) {
      match_by_order(joints);
    } else {
      check_leftovers(joints, by_key);
      std::erase_if(joints, [](const JointColumn& joint) { return !is_matched(joint); });
    }
  }

 private:
  static bool is_matched(const JointColumn& joint) { return joint.joint.robot_joint.has_value(); }

  void match_by_order(std::vector<JointColumn>& joints) const {
    std::vector<std::size_t> moving;
    for (std::size_t j = 0; j < robot_.joints().size(); ++j) {
      if (robot_.joints()[j].moves()) moving.push_back(j);
    }
    if (moving.size() != joints.size()) {
      std::erase_if(moving, [&](std::size_t j) { return robot_.joints()[j].mimic.has_value(); });
    }
    if (moving.size() != joints.size()) {
      throw Error(fmt::format(
          "{}: the URDF does not fit: it has {} moving joints{}, but there are {} joint columns "
          "and none has the name of one",
          layout_.path.string(), moving.size(),
          moving.empty() ? "" : fmt::format(", from '{}' on", robot_.joints()[moving.front()].name),
          joints.size()));
    }
    // Numbered names such as q1, q2 say nothing against the order; any others do.
    const auto stem = [&](const JointColumn& joint) {
      const std::string key = layout_.columns[joint.column].key();
      return key.substr(0, key.find_last_not_of("0123456789") + 1);
    };
    const bool numbered = std::ranges::all_of(joints, [&](const JointColumn& joint) {
      return stem(joint) == stem(joints.front()) && stem(joint).size() <= 8;
    });
    for (std::size_t i = 0; i < joints.size(); ++i) {
      const std::string& name = robot_.joints()[moving[i]].name;
      if (!numbered) {
        throw Error(
            fmt::format("{}: the URDF does not fit: it has no joint '{}'; in its place is '{}'",
                        layout_.path.string(), joints[i].joint.name, name));
      }
      joints[i].joint.robot_joint = moving[i];
      if (layout_.columns[joints[i].column].name.empty()) joints[i].joint.name = name;
    }
    warnings_.add(layout_.path.string() + ": assumed that the joints are in the URDF's order");
  }

  void check_leftovers(std::span<const JointColumn> joints,
                       const std::map<std::string, std::size_t>& unmatched) const {
    std::vector<std::string> absent;
    for (const auto& [key, j] : unmatched) {
      if (!robot_.joints()[j].mimic) absent.push_back(robot_.joints()[j].name);
    }
    if (absent.empty()) return;
    for (const JointColumn& joint : joints) {
      if (is_matched(joint) || is_bookkeeping(sheet_, joint.column)) continue;
      throw Error(fmt::format(
          "{}: the URDF does not fit: it has no joint '{}', and there is no column for its '{}'; "
          "rename the column, or list the joints with --joints",
          layout_.path.string(), joint.joint.name, nearest_name(joint.joint.name, absent)));
    }
    warnings_.add(fmt::format(
        "{}: has no column for {} of the URDF's joints, such as '{}'; they are taken to be at 0",
        layout_.path.string(), absent.size(), absent.front()));
  }

  const Sheet& sheet_;
  const TableLayout& layout_;
  const Robot& robot_;
  Warnings& warnings_;
};

}  // namespace

std::vector<JointColumn> find_joints(const Sheet& sheet, std::vector<std::size_t> columns,
                                     const MotionFileOptions& options, Warnings& warnings) {
  const TableLayout& layout = sheet.layout();
  if (!options.joints.empty()) columns = chosen_columns(layout, columns, options.joints);
  std::vector<JointColumn> joints;
  joints.reserve(columns.size());
  for (const std::size_t column : columns) {
    MotionJoint joint{name_of(layout, column)};
    joints.emplace_back(column, std::move(joint), scale_of(layout.columns[column]));
  }
  const auto bookkeeping = [&](const JointColumn& joint) {
    return is_bookkeeping(sheet, joint.column);
  };
  if (options.robot != nullptr) {
    RobotMatcher(sheet, *options.robot, warnings).match(joints);
  } else if (options.guess_roles && options.joints.empty()) {
    std::erase_if(joints, bookkeeping);
  }
  std::vector<std::string> left;
  for (const std::size_t column : columns) {
    if (std::ranges::count(joints, column, &JointColumn::column) == 0)
      left.push_back(name_of(layout, column));
  }
  if (!left.empty()) {
    warnings.add(fmt::format("{}: took these columns for no joints and left them as they are: {}",
                             layout.path.string(), fmt::join(left, ", ")));
  }
  return joints;
}

}  // namespace trajudge::io
