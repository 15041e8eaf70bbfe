// Which columns of a table hold time and pose.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/poses/matrices.hpp"
#include "io/poses/named_columns.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/pose_table.hpp"

namespace trajudge::io {
namespace {

/// Judges the columns that hold numbers by their first values. Indices count only those columns.
class Evidence {
 public:
  explicit Evidence(const TableLayout& layout) : layout_(layout) {
    for (std::size_t i = 0; i < layout.columns.size(); ++i) {
      const TableColumn& column = layout.columns[i];
      if (column.kind != ColumnKind::number && column.kind != ColumnKind::date) continue;
      columns_.push_back(i);
      rows_ = std::min(rows_, column.sample.size());
    }
  }

  std::size_t size() const { return columns_.size(); }
  std::size_t column(std::size_t index) const { return columns_[index]; }

  bool is_quaternion(std::size_t first) const {
    return first + 4 <= size() && mostly([&](const auto& at) {
             const Quaternion q{at(first), at(first + 1), at(first + 2), at(first + 3)};
             return std::abs(dot(q, q) - 1) < 0.02;
           });
  }

  /// Whether [R p] starts at `first`, row by row.
  bool is_matrix(std::size_t first) const {
    return first + 12 <= size() && mostly([&](const auto& at) {
             return nearest_rotation(
                        matrix_of([&](std::size_t k) { return at(first + k + k / 3); }))
                 .has_value();
           });
  }

  /// Whether a 4×4 matrix that starts at `first` has its position in the last row.
  bool is_transposed(std::size_t first) const {
    const auto is_zero = [&](std::size_t k) {
      return std::ranges::none_of(sample(first + k), [](double v) { return std::abs(v) > 0; });
    };
    return first + 16 == size() && is_zero(3) && is_zero(7) && is_zero(11) &&
           !(is_zero(12) && is_zero(13) && is_zero(14));
  }

  /// Small whole numbers, as of frames or rows.
  bool is_counter(std::size_t index) const {
    return mostly([&](const auto& at) { return std::abs(at(index)) < 1e7; }) &&
           std::ranges::none_of(sample(index), [](double v) { return v > std::floor(v); });
  }

  bool rises(std::size_t index) const {
    const std::vector<double>& values = sample(index);
    return std::ranges::is_sorted(values) && (values.size() == 1 || values.front() < values.back());
  }

 private:
  const std::vector<double>& sample(std::size_t index) const {
    return layout_.columns[columns_[index]].sample;
  }

  /// Whether `holds` for most rows. Those of a tracker that has no pose yet do not count.
  template <class Holds>
  bool mostly(const Holds& holds) const {
    std::size_t judged = 0;
    std::size_t passed = 0;
    for (std::size_t row = 0; row < rows_; ++row) {
      const auto at = [&](std::size_t index) { return sample(index)[row]; };
      bool has_pose = false;
      for (std::size_t i = 1; i < size(); ++i) has_pose = has_pose || std::abs(at(i)) > 0;
      judged += has_pose ? 1 : 0;
      passed += has_pose && holds(at) ? 1 : 0;
    }
    return 2 * passed > judged;
  }

  const TableLayout& layout_;
  std::vector<std::size_t> columns_;
  std::size_t rows_ = SIZE_MAX;
};

/// Works out the layout of a table whose header does not give it.
struct Guess {
  const TableLayout& layout;
  const PoseTableOptions& options;
  Warnings& warnings;
  Evidence evidence{layout};
  PoseColumns columns{.time = find_time_column(layout, options.time_unit, warnings)};

  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error(fmt::format(
        "{}: line {} has {} fields, {}; name them in a header or with --est_columns or "
        "--ref_columns, such as t,x,y,z,qx,qy,qz,qw",
        layout.place(layout.first_row_line), layout.first_row_line, layout.columns.size(), cause));
  }

  void note(std::string_view assumed) const {
    warnings.add(
        fmt::format("{}: assumed the columns {}; --est_columns or --ref_columns says "
                    "otherwise",
                    layout.path.string(), assumed));
  }

  /// Finds time among the `count` columns before the pose, and returns their names.
  std::string take_time(std::size_t count) {
    if (count == 0) return "";
    const bool counter_first = count == 2 && evidence.is_counter(0) && !evidence.is_counter(1);
    const bool counter_second = count == 2 && evidence.is_counter(1) && !evidence.is_counter(0);
    if (columns.time) return count == 1 ? "t " : "t and one more, then ";
    if (count == 2 && !counter_first && !counter_second) {
      refuse("of which the first or the second could be the time");
    }
    columns.time =
        time_column_at(layout, evidence.column(counter_first ? 1 : 0), options.time_unit, warnings);
    if (count == 1) return "t ";
    return counter_first ? "counter t " : "t counter ";
  }

  void take_position(std::size_t first, std::size_t stride) {
    for (std::size_t k = 0; k < 3; ++k) columns.position[k] = evidence.column(first + k * stride);
  }

  void take_matrix(std::size_t first) {
    const bool transposed = evidence.is_transposed(first);
    take_position(first + (transposed ? 12 : 3), transposed ? 1 : 4);
    columns.matrix.emplace();
    for (std::size_t k = 0; k < 9; ++k) {
      (*columns.matrix)[k] = evidence.column(first + (transposed ? k % 3 * 4 + k / 3 : k + k / 3));
    }
    const bool indexed =
        first == 1 && !columns.time && !options.time_unit && evidence.is_counter(0);
    if (indexed) columns.frame = evidence.column(0);
    const std::string before = indexed ? "frame " : take_time(first);
    if (first == 0 && !transposed) return;
    note(fmt::format("{}and a matrix [R p], {}", before,
                     transposed ? "column by column" : "row by row")
             .substr(first == 0 ? 4 : 0));
  }

  void take_quaternion(std::size_t first) {
    const std::string before = take_time(first - 3);
    take_position(first - 3, 1);
    const std::size_t extra = evidence.size() - first - 4;
    const char separator = layout.dialect.separator;
    // EuRoC and VINS separate by commas and add velocities; TUM files in nanoseconds do neither.
    const bool w_first =
        options.euroc || (columns.time->unit == TimeUnit::ns && first == 4 &&
                          (separator == ',' || separator == ';' || extra == 3 || extra == 9));
    const auto at = [&](std::size_t k) { return evidence.column(first + k); };
    columns.quaternion =
        w_first ? std::array{at(1), at(2), at(3), at(0)} : std::array{at(0), at(1), at(2), at(3)};
    if (extra == 12) columns.covariance = at(4);
    if (options.euroc || (first == 4 && !w_first && extra == 0)) return;
    note(fmt::format("{}x y z {}{}", before, w_first ? "qw qx qy qz, as in EuRoC" : "qx qy qz qw",
                     extra == 0 ? "" : fmt::format(", and {} more", extra)));
  }

  /// False if the values show neither a matrix nor a quaternion where a known layout has one.
  bool take_full_pose() {
    for (const std::size_t first : {0, 1, 2}) {
      const std::size_t rest = evidence.size() - first;
      if ((rest != 12 && rest != 16) || !evidence.is_matrix(first)) continue;
      take_matrix(first);
      return true;
    }
    if (!columns.time && evidence.is_quaternion(3) && !evidence.rises(0)) {
      refuse("which seem to start with a position and a quaternion, and no time");
    }
    // In a plane two entries are zero, so the columns one further on can pass for a quaternion.
    const bool shifted = evidence.is_quaternion(5) &&
                         (!evidence.is_quaternion(4) ||
                          (evidence.is_counter(0) && !evidence.is_counter(1) && evidence.rises(1)));
    if (!shifted && !evidence.is_quaternion(4)) return false;
    take_quaternion(shifted ? 5 : 4);
    return true;
  }

  /// For tables in which take_full_pose() found nothing.
  void take_by_width() {
    if (evidence.size() == 4) {
      note(take_time(1) + "x y z, without orientations");
      take_position(1, 1);
    } else if (evidence.size() == 8 && !evidence.is_quaternion(1) && !evidence.is_quaternion(0)) {
      take_quaternion(4);
      note("t x y z and a quaternion, although that is not of unit length");
    } else if (evidence.size() == 12) {
      refuse("which are not the matrix [R p] of a rotation, row by row");
    } else {
      refuse("which fit no known layout (TUM has 8, KITTI 12)");
    }
  }

  /// For a header that names the pose, but not the time in a usual way.
  void take_unnamed_time() {
    if (columns.time) return;
    const auto frame = layout.find({"frame", "frame_id", "frame_idx", "frame_index"});
    if (frame && layout.columns[*frame].kind == ColumnKind::number) {
      columns.frame = frame;
      return;
    }
    for (std::size_t i = 0; i < evidence.size() && evidence.column(i) < columns.position[0]; ++i) {
      if (!evidence.rises(i) || evidence.is_counter(i)) continue;
      columns.time = time_column_at(layout, evidence.column(i), options.time_unit, warnings);
      warnings.add(fmt::format("{}: assumed that the column '{}' is the time", layout.path.string(),
                               layout.columns[evidence.column(i)].name));
      return;
    }
  }
};

void rename_columns(TableLayout& layout, const std::vector<std::string>& names) {
  if (names.size() > layout.columns.size()) {
    throw Error(fmt::format("{}: has {} fields, but {} columns were named",
                            layout.place(layout.first_row_line), layout.columns.size(),
                            names.size()));
  }
  layout.has_header = true;
  for (std::size_t i = 0; i < layout.columns.size(); ++i) {
    layout.columns[i].name = i < names.size() ? names[i] : "";
  }
}

}  // namespace

PoseColumns find_pose_columns(TableLayout layout, const PoseTableOptions& options,
                              Warnings& warnings) {
  const bool renamed = !options.columns.empty();
  if (renamed) rename_columns(layout, options.columns);
  Guess guess{layout, options, warnings};
  std::optional<PoseColumns> named = named_pose_columns(layout);
  if (renamed && !named) {
    throw Error(
        fmt::format("{}: the names given for its columns lack x and y", layout.path.string()));
  }
  const bool complete =
      named && (renamed || named->quaternion || named->matrix || named->angles[2]);
  if (!complete && guess.take_full_pose()) {
    if (named) guess.columns.metres_per_unit = named->metres_per_unit;
    return guess.columns;
  }
  if (!named) {
    guess.take_by_width();
    return guess.columns;
  }
  named->time = guess.columns.time;
  if (named->quaternion) {
    const std::size_t next = std::ranges::max(*named->quaternion) + 1;
    if (next + 12 == layout.columns.size()) named->covariance = next;
  }
  guess.columns = *named;
  guess.take_unnamed_time();
  return guess.columns;
}

}  // namespace trajudge::io
