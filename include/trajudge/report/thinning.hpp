#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "trajudge/report/views.hpp"

namespace trajudge::report {

/// Points enough for a chart that is zoomed in a few times.
inline constexpr std::size_t default_points = 8000;

/// Takes any number of rows and keeps at most `capacity`, in linear time. Of each run of rows it
/// keeps those that hold a column's lowest value, its highest, or its first gap, so every peak
/// stays.
class Thinner {
 public:
  /// For up to 21 columns.
  explicit Thinner(std::size_t columns, std::size_t capacity = default_points);

  /// One value for each column. One that is not finite is a gap.
  void add(std::initializer_list<double> row);

  bool empty() const { return added_ == 0; }
  bool thinned() const { return run_length_ > 1; }

  /// Of the rows that are kept.
  std::vector<double> column(std::size_t index) const;

  /// `style` with the first column as x and `y_column` as y.
  Series series(Series style, std::size_t y_column = 1) const;

  /// For columns of time, x, y and, if there is a fourth, a value.
  Trace trace() const;

 private:
  std::uint64_t note_records(const double* row);
  void thin();
  void mark_extremes(std::size_t first, std::size_t end, std::vector<bool>& keep) const;

  std::size_t columns_;
  std::size_t capacity_;
  std::size_t run_length_ = 1;
  std::size_t added_ = 0;
  std::vector<double> values_;        ///< Row by row.
  std::vector<std::size_t> numbers_;  ///< Of each row, among all that were added.
  std::vector<Span> ranges_;          ///< Of each column in the present run.
  std::uint64_t gaps_ = 0;  ///< The gaps that the present run has had, as bits of note_records().
  std::uint64_t last_records_ = 0;  ///< Those that the last row holds.
};

/// `style` with these points, thinned.
Series thinned_series(Series style, std::span<const double> x, std::span<const double> y,
                      std::size_t capacity = default_points);

/// Appends `span`, which starts no earlier than the last one. Past some thousand spans the closest
/// are joined, so none is lost from sight.
void add_span(std::vector<Span>& spans, Span span);

/// `style` as a histogram of the finite values, in percent of them.
Series histogram(Series style, std::span<const double> values, Span range);

}  // namespace trajudge::report
