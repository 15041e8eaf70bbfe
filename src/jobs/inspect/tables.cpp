// Tables and arrays, which may hold poses, commands or joints.

#include <algorithm>
#include <cmath>

#include "io/poses/named_columns.hpp"
#include "jobs/inspect/inspector.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/motion_file.hpp"
#include "trajudge/io/motion_log.hpp"
#include "trajudge/io/npy.hpp"
#include "trajudge/io/zip.hpp"

namespace trajudge::jobs {
namespace {

/// Only the search for glitches runs at this rate, and what it finds hardly depends on it.
constexpr double stand_in_rate_hz = 30;

struct Range {
  double least = std::nan("");
  double greatest = std::nan("");
  std::size_t missing = 0;

  void add(double value) {
    if (!std::isfinite(value)) {
      ++missing;
      return;
    }
    if (std::isnan(least) || value < least) least = value;
    if (std::isnan(greatest) || value > greatest) greatest = value;
  }
};

/// Whether a reader takes the file. If it is then used, it gives its warnings again.
bool accepts(FunctionRef<void(Warnings&)> open) {
  try {
    Warnings warnings;
    open(warnings);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// Asked for poses, the reader takes any table of the right width, such as one of an arm's joints.
bool is_convincing(const io::TableLayout& layout, const io::PoseColumns& columns) {
  if (columns.matrix || io::named_pose_columns(layout)) return true;
  if (!columns.quaternion) return !layout.has_header || layout.header_is_comment;
  std::size_t of_unit_length = 0;
  const std::size_t rows = layout.columns[columns.quaternion->front()].sample.size();
  for (std::size_t row = 0; row < rows; ++row) {
    double square = 0;
    for (const std::size_t i : *columns.quaternion)
      square += std::pow(layout.columns[i].sample.at(row), 2);
    of_unit_length += std::abs(square - 1) < 0.01 ? 1 : 0;
  }
  return 2 * of_unit_length > rows;
}

/// What the columns of a table are good for.
struct Uses {
  std::optional<io::TimeColumn> time;
  bool poses = false;
  bool commands = false;
  bool base_motion = false;  ///< That of a robot on a floor, or its commands.
  bool joints = false;
};

Uses uses_of(const io::TableLayout& layout) {
  Uses uses;
  std::optional<io::PoseColumns> pose;
  accepts([&](Warnings& warnings) { uses.time = io::find_time_column(layout, {}, warnings); });
  accepts([&](Warnings& warnings) { pose = io::find_pose_columns(layout, {}, warnings); });
  uses.poses = pose && is_convincing(layout, *pose);
  if (uses.poses && pose->time) uses.time = pose->time;
  const bool spatial = uses.poses && pose->position[2];
  uses.base_motion =
      accepts([&](Warnings& warnings) {
        uses.commands = !io::open_motion_log(layout.path, {}, warnings)->sources().commands.empty();
      }) &&
      (uses.commands || !spatial);

  // Beside a pose, EuRoC's tables have velocities and biases, and others a covariance.
  const auto numbers =
      std::ranges::count(layout.columns, io::ColumnKind::number, &io::TableColumn::kind);
  const bool has_more = uses.poses && pose->quaternion && numbers > 9 && !pose->covariance &&
                        (!uses.time || uses.time->unit != io::TimeUnit::ns);
  uses.joints = !uses.base_motion && (has_more || (!uses.poses && numbers > 1));
  return uses;
}

std::string summary_of(const Uses& uses, std::size_t rows, const Cadence& cadence) {
  std::vector<std::string_view> contents;
  if (uses.commands) contents.emplace_back("commands");
  if (uses.poses) contents.emplace_back("poses");
  if (uses.joints) contents.emplace_back("joints");
  if (contents.empty()) contents.emplace_back(uses.base_motion ? "odometry" : "numbers");
  return fmt::format("a table of {} with {}{}", fmt::join(contents, " and "), counted(rows, "row"),
                     pace_of(cadence));
}

Inventory columns_of(const io::TableLayout& layout, std::span<const Range> ranges) {
  Inventory columns{"columns", {"number", "name", "least", "greatest", "missing"}};
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const bool numeric = layout.columns[i].kind != io::ColumnKind::text;
    columns.rows.push_back({i + 1, layout.columns[i].name, std::optional(ranges[i].least),
                            std::optional(ranges[i].greatest), numeric ? ranges[i].missing : 0});
  }
  return columns;
}

void check_joints(Inspector& inspector) {
  const InspectJob& job = inspector.job;
  const auto opens_at = [&](std::optional<double> rate_hz) {
    return accepts([&](Warnings& warnings) {
      const io::MotionFile file(job.file, {.rate_hz = rate_hz}, warnings);
    });
  };
  const bool lacks_time = !job.rate_hz && !opens_at(std::nullopt) && opens_at(stand_in_rate_hz);
  check_roughness(inspector, lacks_time ? std::optional(stand_in_rate_hz) : std::nullopt);
}

}  // namespace

void inspect_table(Inspector& inspector) {
  const InspectJob& job = inspector.job;
  std::optional<io::TableLayout> layout;
  Uses uses;
  std::vector<Range> ranges;
  Cadence cadence;
  std::size_t rows = 0;
  inspector.attempt("reading", {}, [&](Warnings& warnings) {
    io::TableReader table(job.file, warnings);
    uses = uses_of(layout.emplace(table.layout()));
    ranges.resize(layout->columns.size());
    for (; table.next(); ++rows) {
      if (rows % 1024 == 0) inspector.progress(table.progress());
      const std::span<const double> values = table.values();
      for (std::size_t i = 0; i < ranges.size(); ++i) ranges[i].add(values[i]);
      if (const auto stamp = uses.time ? table.stamp(*uses.time) : std::nullopt)
        cadence.add(*stamp);
    }
    // Without a header, a reader may have taken a coordinate for the time.
    if (!layout->has_header && 4 * cadence.steps_back() > rows) {
      uses = {.joints = true};
      cadence = {};
    }
    inspector.check_cadence("rows", cadence, cadence.first());
  });
  if (rows == 0) return;
  inspector.result.summary = summary_of(uses, rows, cadence);
  inspector.list(columns_of(*layout, ranges));

  if (uses.base_motion) check_oscillation(inspector, {});
  if (uses.poses) {
    auto poses = check_path(inspector, "", [&](Warnings& warnings) {
      return io::read_pose_table(job.file, {}, warnings);
    });
    if (poses && job.report) show_paths(inspector, {std::move(*poses)});
  }
  if (!uses.joints && !job.urdf && !job.rate_hz) return;
  if (uses.time) {
    check_roughness(inspector);
  } else {
    check_joints(inspector);
  }
}

void inspect_arrays(Inspector& inspector) {
  const std::filesystem::path& path = inspector.job.file;
  const bool readable = inspector.attempt("reading", {}, [&](Warnings&) {
    const bool single = io::is_npy(io::read_first_bytes(path, 16));
    std::vector<io::ZipMember> members;
    if (single) {
      members.push_back({path.filename().string(), io::read_file(path, 4096 * io::mebibyte)});
    } else {
      members = io::read_zip(path);
    }
    std::erase_if(members, [](const io::ZipMember& member) { return !io::is_npy(member.content); });
    if (members.empty())
      throw Error(path.string() + ": is a zip archive, but of neither arrays nor a result");
    Inventory arrays{"arrays", {"name", "shape", "least", "greatest", "missing"}};
    for (const io::ZipMember& member : members) {
      Range range;
      std::string shape = "not numbers";
      const auto read = [&](Warnings&) {
        const io::NpyArray array = io::parse_npy(member.content, path.string());
        for (const double value : array.values) range.add(value);
        shape = fmt::format("({})", fmt::join(array.shape, ", "));
      };
      // An archive may also hold names and Python objects.
      if (Warnings none; !accepts(read) && single) read(none);
      arrays.rows.push_back({member.name, shape, std::optional(range.least),
                             std::optional(range.greatest), range.missing});
    }
    inspector.result.summary = "a NumPy file with " + counted(members.size(), "array");
    inspector.list(std::move(arrays));
  });
  if (readable) check_joints(inspector);
}

}  // namespace trajudge::jobs
