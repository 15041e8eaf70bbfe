#include "trajudge/trajectory/candidates.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "trajudge/base/error.hpp"

namespace trajudge {
namespace {

void check_columns(const CandidatePoints& points, std::size_t times, std::size_t rows) {
  const auto check = [](std::string_view name, std::size_t size, std::size_t wanted) {
    if (size == wanted) return;
    throw Error(fmt::format("the column {} has {} values where {} are needed", name, size, wanted));
  };
  check("t", points.t.size(), times);
  check("x", points.x.size(), rows);
  check("y", points.y.size(), rows);
  check("yaw", points.yaw.size(), rows);
  check("v", points.v.size(), rows);
  if (!points.v_lat.empty()) check("v_lat", points.v_lat.size(), rows);
}

}  // namespace

void CandidateBatchView::check_shape() const {
  if (info.empty()) return;
  if (offsets.size() != size() + 1 || !std::ranges::is_sorted(offsets)) {
    throw Error(fmt::format("{} candidates need {} offsets in rising order", size(), size() + 1));
  }
  std::size_t times = offsets.back();
  if (shared_times) {
    times = 0;
    for (std::size_t i = 0; i < size(); ++i) times = std::max(times, offsets[i + 1] - offsets[i]);
  }
  check_columns(columns, times, offsets.back());
}

PointColumns<double> CandidateBatch::add(const CandidateInfo& info, std::size_t count) {
  const std::size_t index = size();
  if (index < info_.size()) {
    info_[index] = info;
  } else {
    info_.push_back(info);
  }
  const std::size_t rows = offsets_.back() + count;
  if (rows > x_.size()) {
    for (std::vector<double>* column : {&t_, &x_, &y_, &yaw_, &v_, &v_lat_}) column->resize(rows);
  }
  offsets_.push_back(rows);
  const PointColumns<double> added = points(index);
  std::ranges::fill(added.v_lat, 0.0);
  return added;
}

void CandidateBatch::add(const CandidateInfo& info, const CandidatePoints& points) {
  check_columns(points, points.size(), points.size());
  const PointColumns<double> added = add(info, points.size());
  std::ranges::copy(points.t, added.t.begin());
  std::ranges::copy(points.x, added.x.begin());
  std::ranges::copy(points.y, added.y.begin());
  std::ranges::copy(points.yaw, added.yaw.begin());
  std::ranges::copy(points.v, added.v.begin());
  std::ranges::copy(points.v_lat, added.v_lat.begin());
}

void CandidateBatch::clear() { offsets_.resize(1); }

PointColumns<double> CandidateBatch::points(std::size_t index) {
  const PointColumns<double> all{t_, x_, y_, yaw_, v_, v_lat_};
  return all.slice(offsets_[index], offsets_[index + 1] - offsets_[index]);
}

CandidateBatchView CandidateBatch::view() const {
  const CandidatePoints all{t_, x_, y_, yaw_, v_, v_lat_};
  return {std::span(info_).first(size()), offsets_, all.slice(0, offsets_.back())};
}

}  // namespace trajudge
