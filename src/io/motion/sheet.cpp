#include "io/motion/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/npy.hpp"
#include "trajudge/io/zip.hpp"

namespace trajudge::io {
namespace {

/// Below this many seconds, a double is finer than a nanosecond.
constexpr double small_seconds = 1e6;

constexpr std::size_t max_columns = 10'000;

/// `extension` is empty for text.
void check_extension(const std::filesystem::path& path, std::string_view extension) {
  const std::string given = lower_case(path.extension().string());
  const bool binary = given == ".npy" || given == ".npz";
  const bool text = given == ".csv" || given == ".tsv" || given == ".txt";
  if (binary ? given != extension : text && !extension.empty()) {
    throw Error(fmt::format("{}: the output has the form of the input, which is {}; name it so",
                            path.string(), extension.empty() ? "text" : extension));
  }
}

class TextSheet final : public Sheet {
 public:
  TextSheet(const std::filesystem::path& path, Warnings& warnings) : table_(path, warnings) {}

  const TableLayout& layout() const override { return table_.layout(); }
  std::size_t rows() const override { return table_.rows(); }
  std::span<const double> column(std::size_t index) const override { return table_.column(index); }
  std::string place(std::size_t row) const override {
    return layout().place(table_.line_number(row));
  }

  std::vector<double> seconds(const TimeColumn& time) const override {
    if (!time.nanoseconds && std::abs(column(time.column).front()) < small_seconds)
      return Sheet::seconds(time);
    const auto stamps = table_.stamps(time);
    std::vector<double> seconds(stamps.size());
    std::ranges::transform(stamps, seconds.begin(),
                           [&](Stamp stamp) { return to_seconds(stamp - stamps.front()); });
    return seconds;
  }

  void write(const std::filesystem::path& path,
             std::span<const ColumnReplacement> replacements) const override {
    check_extension(path, "");
    OutputFile file(path);
    table_.write(file, replacements);
    file.commit();
  }

 private:
  Table table_;
};

/// The arrays of a .npy or .npz file that hold the motion, side by side.
class ArraySheet final : public Sheet {
 public:
  ArraySheet(const std::filesystem::path& path, bool archive) : layout_{path}, archive_(archive) {
    if (archive) {
      members_ = read_zip(path);
      take_known_members();
    } else {
      members_.push_back({"", read_file(path, 4096 * mebibyte)});
      take(0);
    }
  }

  const TableLayout& layout() const override { return layout_; }
  std::size_t rows() const override { return columns_.front().size(); }
  std::span<const double> column(std::size_t index) const override { return columns_[index]; }
  std::string place(std::size_t row) const override {
    return fmt::format("{}, row {}", layout_.path.string(), row);
  }
  std::optional<double> rate_hz() const override { return rate_hz_; }

  void write(const std::filesystem::path& path,
             std::span<const ColumnReplacement> replacements) const override {
    check_extension(path, archive_ ? ".npz" : ".npy");
    std::vector<std::span<const double>> columns(columns_.begin(), columns_.end());
    for (const auto& [index, values] : replacements) columns[index] = values;
    std::vector<ZipMember> members = members_;
    for (const Part& part : parts_) {
      const auto own = std::span(columns).subspan(part.first_column, part.width);
      const auto replaced = [&](const ColumnReplacement& r) {
        return r.column - part.first_column < part.width;
      };
      if (std::ranges::none_of(replacements, replaced)) continue;
      std::vector<double> values(rows() * part.width);
      for (std::size_t k = 0; k < rows(); ++k) {
        for (std::size_t j = 0; j < part.width; ++j) values[k * part.width + j] = own[j][k];
      }
      // Rounding to float32 would bring jerk back, and could cross a limit.
      members[part.member].content = format_npy(values, part.shape);
    }
    if (archive_) {
      write_zip(path, members);
    } else {
      OutputFile file(path);
      file.write(members.front().content);
      file.commit();
    }
  }

 private:
  struct Part {
    std::size_t member;
    std::vector<std::size_t> shape;
    std::size_t first_column;
    std::size_t width;
  };

  std::string place_of(std::size_t member) const {
    return layout_.path.string() + (archive_ ? ": " + members_[member].name : "");
  }

  std::optional<std::size_t> find(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
      for (std::size_t i = 0; i < members_.size(); ++i) {
        if (lower_case(members_[i].name) == std::string(name) + ".npy") return i;
      }
    }
    return std::nullopt;
  }

  void take(std::size_t member, const std::vector<std::string>& names = {}) {
    const NpyArray array = parse_npy(members_[member].content, place_of(member));
    const auto& shape = array.shape;
    const bool matrices = shape.size() == 3 && (shape[1] == 3 || shape[1] == 4) && shape[2] == 4;
    if (shape.empty() || (shape.size() > 2 && !matrices) || array.values.empty() ||
        (!columns_.empty() && shape[0] != rows())) {
      throw Error(
          fmt::format("{}: its shape is ({}), but must be (frames, columns) or (frames, 4, 4)",
                      place_of(member), fmt::join(shape, ", ")));
    }
    const std::size_t width = array.values.size() / shape[0];
    if (width > max_columns) {
      throw Error(fmt::format(
          "{}: it has {} columns, above the limit of {}; its shape must be (frames, columns)",
          place_of(member), width, max_columns));
    }
    const std::size_t first = columns_.size();
    parts_.push_back({member, shape, first, width});
    columns_.resize(first + width, std::vector<double>(shape[0]));
    for (std::size_t k = 0; k < shape[0]; ++k) {
      for (std::size_t j = 0; j < width; ++j) columns_[first + j][k] = array.values[k * width + j];
    }
    for (std::size_t j = 0; j < width; ++j) {
      // Names belong to the last columns: a base pose may come before the joints.
      const bool named = names.size() <= width && j + names.size() >= width;
      const auto sample = column(first + j).first(std::min<std::size_t>(rows(), 100));
      layout_.columns.push_back({named ? names[j + names.size() - width] : "",
                                 ColumnKind::number,
                                 {sample.begin(), sample.end()}});
    }
    if (!archive_) members_[member].content = {};
  }

  void take_known_members() {
    const auto time = find({"t", "time", "times", "timestamp", "timestamps", "stamps"});
    const auto position = find({"root_pos", "base_pos", "root_trans"});
    const auto rotation = find({"root_rot", "root_quat", "base_rot", "base_quat"});
    const auto poses = find({"poses", "pose", "base", "base_pose", "root_pose"});
    auto joints = find({"joints", "q", "qpos", "joint_pos", "joint_positions", "dof_pos", "dof",
                        "positions", "arr_0"});
    const auto rate = find({"fps", "rate", "frame_rate"});
    const auto names = find({"joint_names", "dof_names", "names"});
    if (!joints && !poses && !(position && rotation)) {
      std::vector<std::size_t> others;
      for (std::size_t i = 0; i < members_.size(); ++i) {
        if (i != time && i != rate && i != names) others.push_back(i);
      }
      if (others.size() != 1) {
        throw Error(
            layout_.path.string() +
            ": it is unclear which array holds the motion; name it joints, q, qpos or dof_pos");
      }
      joints = others.front();
    }
    if (time) take(*time, {"t"});
    if (position && rotation) {
      take(*position);
      take(*rotation);
    } else if (poses) {
      take(*poses);
    }
    if (joints)
      take(*joints, names ? parse_npy_texts(members_[*names].content) : std::vector<std::string>());
    if (rate) {
      const auto values = parse_npy(members_[*rate].content, place_of(*rate)).values;
      if (values.size() == 1 && !time) rate_hz_ = values.front();
    }
  }

  TableLayout layout_;
  bool archive_;
  std::vector<ZipMember> members_;
  std::vector<Part> parts_;
  std::vector<std::vector<double>> columns_;
  std::optional<double> rate_hz_;
};

}  // namespace

std::vector<double> Sheet::seconds(const TimeColumn& time) const {
  const auto values = column(time.column);
  const double units_per_second = std::pow(10.0, 9 - static_cast<int>(time.unit));
  const double start = std::abs(values.front()) < small_seconds ? 0 : values.front();
  std::vector<double> seconds(values.size());
  std::ranges::transform(values, seconds.begin(),
                         [&](double value) { return (value - start) / units_per_second; });
  return seconds;
}

std::unique_ptr<Sheet> Sheet::read(const std::filesystem::path& path, Warnings& warnings) {
  const std::string start = read_first_bytes(path, 8);
  if (is_zip(start) || is_npy(start)) return std::make_unique<ArraySheet>(path, is_zip(start));
  return with_matrices_joined(std::make_unique<TextSheet>(path, warnings));
}

}  // namespace trajudge::io
