#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "trajudge/trajectory/risk.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge {

/// What is known of a candidate besides its points.
struct CandidateInfo {
  std::string id;
  std::string generator;          ///< The planner's name, such as "DiffusionPlanner_batch_0".
  Stamp stamp{};                  ///< The moment at which t is 0.
  std::optional<RiskLevel> risk;  ///< Empty if nobody has graded it.
};

/// Points as columns of equal length: the middle of the rear axle in the map frame, in SI units.
template <class Number>
struct PointColumns {
  std::span<Number> t;  ///< From the candidate's stamp.
  std::span<Number> x;
  std::span<Number> y;
  std::span<Number> yaw;
  std::span<Number> v;      ///< Forward speed.
  std::span<Number> v_lat;  ///< Speed to the left. Empty means zeros.

  std::size_t size() const { return x.size(); }

  PointColumns slice(std::size_t first, std::size_t count) const {
    return {t.subspan(first, count), x.subspan(first, count),
            y.subspan(first, count), yaw.subspan(first, count),
            v.subspan(first, count), v_lat.empty() ? v_lat : v_lat.subspan(first, count)};
  }

  operator PointColumns<const Number>() const
    requires(!std::is_const_v<Number>)
  {
    return {t, x, y, yaw, v, v_lat};
  }
};
using CandidatePoints = PointColumns<const double>;

/// Candidates in memory that someone else owns, such as a CandidateBatch or NumPy arrays.
struct CandidateBatchView {
  std::span<const CandidateInfo> info;
  std::span<const std::size_t> offsets;  ///< Candidate i has rows offsets[i] to offsets[i + 1].
  CandidatePoints columns;               ///< The points of all candidates, one after another.
  bool shared_times = false;             ///< If set, columns.t holds one grid that all of them use.

  std::size_t size() const { return info.size(); }

  CandidatePoints points(std::size_t index) const { return rows(index, index + 1); }

  /// The points of the candidates from `first` up to `end`. A shared time grid appears once.
  CandidatePoints rows(std::size_t first, std::size_t end) const {
    const std::size_t count = offsets[end] - offsets[first];
    const auto part = [&](std::span<const double> column) {
      return column.subspan(offsets[first], count);
    };
    return {shared_times ? columns.t.first(std::min(count, columns.t.size())) : part(columns.t),
            part(columns.x),
            part(columns.y),
            part(columns.yaw),
            part(columns.v),
            columns.v_lat.empty() ? columns.v_lat : part(columns.v_lat)};
  }

  /// Throws Error unless the offsets and the lengths of the columns agree.
  void check_shape() const;
};

/// Owns candidates of any lengths. Refilling it after clear() reuses its memory.
class CandidateBatch {
 public:
  /// Appends a candidate of `count` points and returns its columns, all of which the caller must
  /// fill, but for v_lat, which starts as zeros. They are valid until the next add().
  PointColumns<double> add(const CandidateInfo& info, std::size_t count);

  /// Appends a copy of `points`. Throws Error if its columns differ in length.
  void add(const CandidateInfo& info, const CandidatePoints& points);

  void clear();

  std::size_t size() const { return offsets_.size() - 1; }
  bool empty() const { return size() == 0; }

  CandidateInfo& info(std::size_t index) { return info_[index]; }
  const CandidateInfo& info(std::size_t index) const { return info_[index]; }
  PointColumns<double> points(std::size_t index);
  CandidatePoints points(std::size_t index) const { return view().points(index); }

  CandidateBatchView view() const;
  operator CandidateBatchView() const { return view(); }

 private:
  // These never shrink; offsets_ says how much of them is in use.
  std::vector<CandidateInfo> info_;
  std::vector<double> t_, x_, y_, yaw_, v_, v_lat_;
  std::vector<std::size_t> offsets_{0};
};

}  // namespace trajudge
