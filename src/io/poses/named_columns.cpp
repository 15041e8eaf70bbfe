#include "io/poses/named_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::io {
namespace {

struct LengthUnit {
  std::string_view name;
  double metres;
};
constexpr std::array<LengthUnit, 4> length_units{
    {{"m", 1}, {"mm", 1e-3}, {"cm", 1e-2}, {"km", 1e3}}};

/// The keys of the columns, less units such as in "x_mm".
class Keys {
 public:
  explicit Keys(const TableLayout& layout) {
    for (const TableColumn& column : layout.columns) {
      std::string key = column.key();
      if (column.unit().empty() && !key.empty()) key.resize(key.size() - unit_of(column).size());
      keys_.push_back(std::move(key));
    }
  }

  std::optional<std::size_t> find(std::string_view key) const {
    const auto found = std::ranges::find(keys_, key);
    if (found == keys_.end()) return std::nullopt;
    return static_cast<std::size_t>(found - keys_.begin());
  }

  /// The first STEM that `fits` and has a column STEM + letter for each of `letters`.
  template <class Fits>
  std::optional<std::string> stem(std::string_view letters, const Fits& fits) const {
    for (const std::string& key : keys_) {
      if (!key.ends_with(letters.front())) continue;
      std::string stem = key.substr(0, key.size() - 1);
      if (fits(stem) &&
          std::ranges::all_of(letters, [&](char c) { return find(stem + c).has_value(); })) {
        return stem;
      }
    }
    return std::nullopt;
  }

 private:
  std::vector<std::string> keys_;
};

bool names_position(std::string_view stem) {
  return stem.empty() || stem == "t" || stem == "p" || stem == "prsr" || stem.ends_with("pos") ||
         stem.ends_with("pose") || stem.ends_with("position") || stem.ends_with("point") ||
         stem.ends_with("trans") || stem.ends_with("translation");
}

void find_orientation(const Keys& keys, PoseColumns& columns) {
  if (const auto q = keys.stem("wxyz", [](std::string_view stem) { return !stem.empty(); })) {
    columns.quaternion = {*keys.find(*q + 'x'), *keys.find(*q + 'y'), *keys.find(*q + 'z'),
                          *keys.find(*q + 'w')};
    return;
  }
  for (const std::size_t first : {0, 1}) {
    std::array<std::size_t, 9> entries{};
    std::size_t found = 0;
    for (; found < entries.size(); ++found) {
      const auto entry = keys.find(fmt::format("r{}{}", first + found / 3, first + found % 3));
      if (!entry) break;
      entries[found] = *entry;
    }
    if (found < entries.size()) continue;
    columns.matrix = entries;
    return;
  }
  columns.angles = {keys.find("roll"), keys.find("pitch"), keys.find("yaw")};
  if (!columns.angles[2]) columns.angles[2] = keys.find("theta");
}

}  // namespace

std::string unit_of(const TableColumn& column) {
  if (std::string unit = column.unit(); !unit.empty()) return unit;
  const std::size_t mark = column.name.find_last_of("_/ ");
  if (mark == std::string::npos) return {};
  std::string unit = lower_case(column.name.substr(mark + 1));
  const bool known = unit == "deg" || unit == "rad" ||
                     std::ranges::count(length_units, unit, &LengthUnit::name) > 0;
  return known ? unit : "";
}

std::optional<PoseColumns> named_pose_columns(const TableLayout& layout) {
  const Keys keys(layout);
  const std::optional<std::string> stem = keys.stem("xy", names_position);
  if (!stem) return std::nullopt;
  PoseColumns columns;
  columns.position = {keys.find(*stem + 'x'), keys.find(*stem + 'y'), keys.find(*stem + 'z')};
  const std::string unit = unit_of(layout.columns[*columns.position[0]]);
  for (const auto& [name, metres] : length_units) {
    if (unit == name) columns.metres_per_unit = metres;
  }
  find_orientation(keys, columns);
  for (const auto& group : {columns.position, columns.angles}) {
    for (const std::optional<std::size_t> column : group) {
      if (!column || layout.columns[*column].kind != ColumnKind::text) continue;
      throw Error(fmt::format("{}: the column '{}' holds text; write plain numbers such as -1234.5",
                              layout.place(layout.first_row_line), layout.columns[*column].name));
    }
  }
  return columns;
}

}  // namespace trajudge::io
