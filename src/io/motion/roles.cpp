// Which columns hold the time and the base.
#include "io/motion/roles.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/poses/matrices.hpp"
#include "io/poses/named_columns.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::io {
namespace {

class RoleFinder {
 public:
  RoleFinder(const Sheet& sheet, const MotionFileOptions& options, Warnings& warnings)
      : sheet_(sheet), layout_(sheet.layout()), options_(options), warnings_(warnings) {
    for (std::size_t i = 0; i < layout_.columns.size(); ++i) {
      if (layout_.columns[i].kind == ColumnKind::number) free_.push_back(i);
    }
  }

  Roles find() {
    roles_.time = find_time_column(layout_, options_.time_unit, warnings_);
    if (roles_.time) {
      claim(roles_.time->column);
      claim(roles_.time->nanoseconds);
    }
    roles_.base = named_pose_columns(layout_);
    if (!roles_.base || !(roles_.base->quaternion || roles_.base->matrix)) find_base_by_values();
    if (roles_.base) claim_base();
    if (!roles_.time) find_time_by_values();
    if (guessed_quaternion_) order_quaternion();
    roles_.joints = find_joints(sheet_, free_, options_, warnings_);
    if (roles_.joints.empty() && !roles_.base)
      throw Error(layout_.path.string() + ": has no column to smooth");
    return roles_;
  }

 private:
  void claim(std::optional<std::size_t> column) {
    if (column) std::erase(free_, *column);
  }

  void claim_base() {
    const PoseColumns& base = *roles_.base;
    for (const auto column : base.position) claim(column);
    for (std::size_t i = 0; i < 4 && base.quaternion; ++i) claim((*base.quaternion)[i]);
    for (std::size_t i = 0; i < 9 && base.matrix; ++i) claim((*base.matrix)[i]);
  }

  void note(std::string_view assumed) const {
    warnings_.add(fmt::format("{}: assumed that {}", layout_.path.string(), assumed));
  }

  /// Whether `holds(at)` in nearly all rows, where at(i) is the value `i` free columns after
  /// `first`. Rows with a gap, or of a tracker that has no pose, do not count.
  template <class Holds>
  bool mostly(std::size_t first, std::size_t count, const Holds& holds) const {
    if (first + count > free_.size()) return false;
    std::size_t judged = 0;
    std::size_t passed = 0;
    for (std::size_t row = 0; row < sheet_.rows(); row += 1 + sheet_.rows() / 1000) {
      const auto at = [&](std::size_t i) { return sheet_.column(free_[first + i])[row]; };
      double size = 0;
      for (std::size_t i = 0; i < count; ++i) size += std::abs(at(i));
      judged += size > 0 ? 1 : 0;
      passed += size > 0 && holds(at) ? 1 : 0;
    }
    return passed > 0 && 10 * passed >= 9 * judged;
  }

  bool is_quaternion(std::size_t first) const {
    const auto names_joint = [&](const RobotJoint& joint) {
      return layout_.find(joint.name) == free_[first];
    };
    return mostly(first, 4,
                  [](const auto& at) {
                    const Quaternion q{at(0), at(1), at(2), at(3)};
                    return std::abs(dot(q, q) - 1) < 0.01;
                  }) &&
           (options_.robot == nullptr ||
            std::ranges::none_of(options_.robot->joints(), names_joint));
  }

  bool is_matrix(std::size_t first) const {
    const std::size_t rest = free_.size() - first;
    return (rest == 12 || rest == 16) && mostly(first, 12, [](const auto& at) {
             return nearest_rotation(matrix_of([&](std::size_t k) { return at(k + k / 3); }))
                 .has_value();
           });
  }

  bool rises(std::size_t column) const {
    const auto values = sheet_.column(column);
    std::size_t rising = 0;
    for (std::size_t k = 1; k < values.size(); ++k) rising += values[k] > values[k - 1] ? 1 : 0;
    // A few wrong stamps are refused later, with their line.
    return 10 * rising >= 9 * (values.size() - 1);
  }

  /// A pose comes first, or after a time and a counter. A quaternion may also stand alone.
  void find_base_by_values() {
    roles_.base.reset();
    std::size_t leading = 0;
    while (leading < std::min<std::size_t>(2, free_.size()) && rises(free_[leading])) ++leading;
    const auto take_quaternion = [&](std::size_t first) {
      roles_.base.emplace().quaternion = {free_[first], free_[first + 1], free_[first + 2],
                                          free_[first + 3]};
      guessed_quaternion_ = true;
    };
    // Without a time so far, the reading that has one comes first.
    const bool wants_time = !roles_.time && !options_.rate_hz && !sheet_.rate_hz();
    for (const std::size_t first :
         wants_time ? std::array<std::size_t, 3>{1, 2, 0} : std::array<std::size_t, 3>{0, 1, 2}) {
      if (first > leading) continue;
      if (is_matrix(first)) {
        auto& base = roles_.base.emplace();
        for (std::size_t k = 0; k < 9; ++k)
          (base.matrix ? *base.matrix : base.matrix.emplace())[k] = free_[first + k + k / 3];
        base.position = {free_[first + 3], free_[first + 7], free_[first + 11]};
        free_.resize(first + 12);
        return;
      }
      if (is_quaternion(first + 3)) {
        take_quaternion(first + 3);
        roles_.base->position = {free_[first], free_[first + 1], free_[first + 2]};
        return;
      }
    }
    for (std::size_t first = 0; first + 4 <= free_.size(); ++first) {
      if ((key(free_[first]).ends_with('w') || key(free_[first + 3]).ends_with('w') ||
           (first <= leading && first + 4 == free_.size())) &&
          is_quaternion(first)) {
        take_quaternion(first);
        return;
      }
    }
  }

  std::string key(std::size_t column) const { return layout_.columns[column].key(); }

  bool is_counter(std::size_t column) const {
    const auto values = sheet_.column(column);
    return std::abs(values.front()) < 1e7 &&
           std::ranges::adjacent_find(
               values, [](double a, double b) { return b - a != 1; }) == values.end();
  }

  void find_time_by_values() {
    const bool has_rate = options_.rate_hz || sheet_.rate_hz();
    const auto before_base = [&] {
      return roles_.base && roles_.base->position[0] && free_.front() < *roles_.base->position[0];
    };
    if (!free_.empty() && is_counter(free_.front()) && !options_.time_unit) claim(free_.front());
    const bool could_be_time = !free_.empty() && rises(free_.front()) &&
                               (before_base() || !roles_.base || !roles_.base->position[0]);
    if (has_rate) {
      if (could_be_time && before_base()) claim(free_.front());
      return;
    }
    if (!could_be_time || (!key(free_.front()).empty() && !options_.time_unit)) {
      throw Error(
          layout_.path.string() +
          ": has no time column; give the frames per second with --rate, or name the column t");
    }
    roles_.time = time_column_at(layout_, free_.front(), options_.time_unit, warnings_);
    if (!before_base())
      note(fmt::format("column {} is the time; --rate says otherwise", free_.front() + 1));
    claim(free_.front());
  }

  /// A body that stays upright turns about z, so its quaternion is nearly all w and z.
  bool looks_w_first(const std::array<std::size_t, 4>& columns) const {
    std::array<double, 4> squares{};
    for (std::size_t i = 0; i < squares.size(); ++i) {
      for (const double value : sheet_.column(columns[i]))
        squares[i] += std::isnan(value) ? 0 : value * value;
    }
    return squares[0] > squares[1] + squares[2];
  }

  void order_quaternion() {
    auto& columns = *roles_.base->quaternion;
    const bool named = key(columns[0]).ends_with('w') || key(columns[3]).ends_with('w');
    const bool euroc =
        roles_.time && roles_.time->unit == TimeUnit::ns && layout_.dialect.separator != ' ';
    const bool tum = roles_.time && !euroc && layout_.columns.size() == 8;
    const bool w_first = named
                             ? key(columns[0]).ends_with('w')
                             : options_.w_first.value_or(!tum && (euroc || looks_w_first(columns)));
    if (!named && !tum && !options_.w_first) {
      note(fmt::format("columns {} to {} are the base's {}; --quaternion says otherwise",
                       columns[0] + 1, columns[3] + 1, w_first ? "qw qx qy qz" : "qx qy qz qw"));
    }
    if (w_first) std::ranges::rotate(columns, columns.begin() + 1);
  }

  const Sheet& sheet_;
  const TableLayout& layout_;
  const MotionFileOptions& options_;
  Warnings& warnings_;
  std::vector<std::size_t> free_;  ///< The columns of numbers that have no role yet.
  Roles roles_;
  bool guessed_quaternion_ = false;
};

}  // namespace

Roles find_roles(const Sheet& sheet, const MotionFileOptions& options, Warnings& warnings) {
  return RoleFinder(sheet, options, warnings).find();
}

}  // namespace trajudge::io
