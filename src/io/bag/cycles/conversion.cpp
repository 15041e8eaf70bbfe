#include "io/bag/cycles/conversion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <map>

#include "trajudge/geometry/directions.hpp"

namespace trajudge::io {
namespace {

constexpr std::int64_t nanoseconds_per_second = 1'000'000'000;

std::string hexadecimal(const msg::Uuid& uuid) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof uuid>>(uuid);
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

/// A message has no place for a time that is not finite or is beyond 68 years; those become 0.
void set_time(msg::TrajectoryPoint& point, double seconds) {
  constexpr double longest = 2'147'483'647;
  if (!(std::abs(seconds) < longest)) return;
  const Stamp time(std::llround(seconds * nanoseconds_per_second));
  const auto whole = std::chrono::floor<std::chrono::seconds>(time);
  point.seconds = static_cast<std::int32_t>(whole.count());
  point.nanoseconds = static_cast<std::uint32_t>((time - whole).count());
}

msg::TrajectoryPoint to_point(const CandidatePoints& columns, const ExtraColumns& extra,
                              std::size_t row) {
  const auto value = [&](std::span<const double> column) {
    return row < column.size() ? column[row] : 0;
  };
  msg::TrajectoryPoint point{
      .pose = msg::Pose::in_plane(columns.x[row], columns.y[row], columns.yaw[row]),
      .longitudinal_velocity = static_cast<float>(columns.v[row]),
      .lateral_velocity = static_cast<float>(value(columns.v_lat)),
      .acceleration = static_cast<float>(value(extra.a)),
      .heading_rate = static_cast<float>(value(extra.yaw_rate)),
      .front_wheel_angle = static_cast<float>(value(extra.steer))};
  point.pose.z = value(extra.z);
  set_time(point, columns.t[row]);
  return point;
}

}  // namespace

void BatchFromMessage::convert(const msg::Candidates& message, CandidateBatch& batch) {
  if (!same_generators_as_before(message)) name_candidates(message);
  batch.clear();
  for (std::size_t i = 0; i < message.candidates.size(); ++i) {
    const msg::Candidate& candidate = message.candidates[i];
    infos_[i].stamp = candidate.header.stamp;
    convert_points(candidate.points, batch.add(infos_[i], candidate.points.size()));
  }
}

bool BatchFromMessage::same_generators_as_before(const msg::Candidates& message) const {
  return std::ranges::equal(message.candidates, generator_ids_, {},
                            &msg::Candidate::generator_id) &&
         std::ranges::equal(message.generators, generators_,
                            [](const msg::GeneratorInfo& now, const auto& before) {
                              return now.id == before.first && now.name == before.second;
                            });
}

void BatchFromMessage::name_candidates(const msg::Candidates& message) {
  generators_.clear();
  std::map<msg::Uuid, std::string_view> names;
  for (const msg::GeneratorInfo& generator : message.generators) {
    generators_.emplace_back(generator.id, generator.name);
    names.emplace(generator.id, generator.name);
  }

  struct Uses {
    std::size_t in_all = 0;
    std::size_t so_far = 0;
  };
  std::map<std::string_view, Uses> uses;
  generator_ids_.clear();
  infos_.resize(message.candidates.size());
  for (std::size_t i = 0; i < infos_.size(); ++i) {
    const msg::Uuid& id = generator_ids_.emplace_back(message.candidates[i].generator_id);
    infos_[i].generator = names[id];
    if (infos_[i].generator.empty()) infos_[i].generator = hexadecimal(id);
    ++uses[infos_[i].generator].in_all;
  }
  for (CandidateInfo& info : infos_) {
    Uses& use = uses[info.generator];
    info.id = info.generator;
    if (use.in_all > 1) info.id += fmt::format("#{}", ++use.so_far);
  }
}

void BatchFromMessage::convert_points(const msg::TrajectoryPoints& points,
                                      const PointColumns<double>& columns) {
  const std::size_t count = points.size();
  forward_x_.resize(count);
  forward_y_.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    const msg::TrajectoryPoint point = points[i];
    // One division rounds once, so 0.3 s is the same number as in a text file.
    columns.t[i] = static_cast<double>(point.seconds * nanoseconds_per_second + point.nanoseconds) /
                   nanoseconds_per_second;
    columns.x[i] = point.pose.x;
    columns.y[i] = point.pose.y;
    columns.v[i] = point.longitudinal_velocity;
    columns.v_lat[i] = point.lateral_velocity;
    const Point2 forward = point.pose.forward();
    forward_x_[i] = forward.x;
    forward_y_[i] = forward.y;
  }
  directions(forward_x_, forward_y_, columns.yaw);
}

const msg::Candidates& MessageFromBatch::convert(const CandidateBatch& batch, const CycleLog* log) {
  const CandidateBatchView view = batch.view();
  message_.candidates.clear();
  message_.generators.clear();
  points_.resize(view.offsets.back());
  for (std::size_t i = 0; i < view.size(); ++i) {
    const CandidateInfo& info = view.info[i];
    const CandidatePoints columns = view.points(i);
    const ExtraColumns extra = log != nullptr ? log->extra_columns(i) : ExtraColumns{};
    const auto points = std::span(points_).subspan(view.offsets[i], columns.size());
    for (std::size_t row = 0; row < points.size(); ++row) {
      points[row] = to_point(columns, extra, row);
    }
    // The same in every cycle, and different for the candidates of one generator.
    const std::hash<std::string> hash;
    const msg::Uuid id{hash(info.generator), hash(info.id)};
    message_.candidates.push_back({{info.stamp, "map"}, id, msg::TrajectoryPoints(points)});
    message_.generators.push_back({id, info.generator});
  }
  return message_;
}

}  // namespace trajudge::io
