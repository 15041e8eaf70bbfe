#include "trajudge/report/thinning.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

namespace trajudge::report {
namespace {

/// The places of the lowest value, the highest and the first gap; 0 where there is none.
std::array<std::size_t, 3> extremes_of(std::span<const double> values) {
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -lowest;
  std::array<std::size_t, 3> places{};
  for (std::size_t i = values.size(); i-- > 0;) {
    if (!std::isfinite(values[i])) {
      places[2] = i;
      continue;
    }
    places[0] = values[i] <= lowest ? i : places[0];
    places[1] = values[i] > highest ? i : places[1];
    lowest = std::min(lowest, values[i]);
    highest = std::max(highest, values[i]);
  }
  return places;
}

}  // namespace

Thinner::Thinner(std::size_t columns, std::size_t capacity)
    // A single run keeps up to three rows for each column, and must leave room for more.
    : columns_(columns), capacity_(std::max(capacity, 8 * columns)) {}

void Thinner::add(std::initializer_list<double> row) {
  if (numbers_.size() == capacity_) {
    if (thinned()) thin();
    while (numbers_.size() > capacity_ * 3 / 4) {
      run_length_ *= 2;
      thin();
    }
    // The last row may now stand for a longer run than it did.
    last_records_ = ~std::uint64_t{0};
  }
  if (thinned()) {
    const bool starts_run = (added_ & (run_length_ - 1)) == 0;
    if (starts_run || ranges_.empty()) {
      constexpr double infinity = std::numeric_limits<double>::infinity();
      ranges_.assign(columns_, {infinity, -infinity});
      gaps_ = 0;
    }
    const std::uint64_t records = note_records(row.begin());
    // Most rows hold no record for long, and give way to the next at once.
    if ((std::exchange(last_records_, records) & ~records) == 0 && !starts_run) {
      std::size_t at = values_.size() - columns_;
      for (const double value : row) values_[at++] = value;
      numbers_.back() = added_++;
      return;
    }
  }
  for (const double value : row) values_.push_back(value);
  numbers_.push_back(added_++);
}

/// Three bits a column: the row has the lowest value of its run so far, the highest, the first gap.
std::uint64_t Thinner::note_records(const double* row) {
  std::uint64_t records = 0;
  for (std::size_t column = 0; column < columns_; ++column) {
    const double value = row[column];
    Span& range = ranges_[column];
    if (std::isfinite(value)) {
      const std::uint64_t bits = (value < range.from ? 1U : 0U) | (value >= range.to ? 2U : 0U);
      records |= bits << 3 * column;
      range = {std::min(range.from, value), std::max(range.to, value)};
    } else {
      const std::uint64_t gap = std::uint64_t{4} << 3 * column;
      records |= gap & ~gaps_;
      gaps_ |= gap;
    }
  }
  return records;
}

void Thinner::mark_extremes(std::size_t first, std::size_t end, std::vector<bool>& keep) const {
  for (std::size_t column = 0; column < columns_; ++column) {
    const auto value = [&](std::size_t row) { return values_[row * columns_ + column]; };
    std::optional<std::size_t> lowest;
    std::optional<std::size_t> highest;
    std::optional<std::size_t> gap;
    for (std::size_t row = first; row < end; ++row) {
      if (!std::isfinite(value(row))) {
        gap = gap.value_or(row);
        continue;
      }
      if (!lowest || value(row) < value(*lowest)) lowest = row;
      if (!highest || value(row) >= value(*highest)) highest = row;
    }
    for (const auto& row : {lowest, highest, gap}) {
      if (row) keep[*row] = true;
    }
  }
}

void Thinner::thin() {
  std::vector<bool> keep(numbers_.size());
  for (std::size_t first = 0, end = 0; first < numbers_.size(); first = end) {
    const std::size_t next_run = (numbers_[first] / run_length_ + 1) * run_length_;
    while (end < numbers_.size() && numbers_[end] < next_run) ++end;
    mark_extremes(first, end, keep);
  }
  std::size_t kept = 0;
  for (std::size_t row = 0; row < keep.size(); ++row) {
    if (!keep[row]) continue;
    for (std::size_t column = 0; column < columns_; ++column) {
      values_[kept * columns_ + column] = values_[row * columns_ + column];
    }
    numbers_[kept++] = numbers_[row];
  }
  numbers_.resize(kept);
  values_.resize(kept * columns_);
}

std::vector<double> Thinner::column(std::size_t index) const {
  std::vector<double> values(numbers_.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    values[row] = values_[row * columns_ + index];
  }
  return values;
}

Series Thinner::series(Series style, std::size_t y_column) const {
  style.x = column(0);
  style.y = column(y_column);
  style.thinned = thinned();
  return style;
}

Trace Thinner::trace() const {
  Trace trace{.times = column(0), .thinned = thinned()};
  if (columns_ > 3) trace.values = column(3);
  for (std::size_t at = 0; at < values_.size(); at += columns_) {
    trace.points.push_back({values_[at + 1], values_[at + 2]});
  }
  return trace;
}

Series thinned_series(Series style, std::span<const double> x, std::span<const double> y,
                      std::size_t capacity) {
  Thinner thinner(2, capacity);
  // Of runs so short that the thinner would join them anyway, it is given only what it could keep.
  const std::size_t run = x.size() / std::max<std::size_t>(capacity, 1);
  const std::size_t in_runs = run < 8 ? 0 : x.size() / run * run;
  for (std::size_t first = 0; first < in_runs; first += run) {
    std::array<std::size_t, 6> rows{};
    std::ranges::copy(extremes_of(x.subspan(first, run)), rows.begin());
    std::ranges::copy(extremes_of(y.subspan(first, run)), rows.begin() + 3);
    std::ranges::sort(rows);
    for (const std::size_t row : std::span(rows.begin(), std::ranges::unique(rows).begin())) {
      thinner.add({x[first + row], y[first + row]});
    }
  }
  for (std::size_t i = in_runs; i < x.size(); ++i) thinner.add({x[i], y[i]});
  style = thinner.series(std::move(style));
  style.thinned = style.x.size() < x.size();
  return style;
}

void add_span(std::vector<Span>& spans, Span span) {
  constexpr std::size_t max_spans = 4000;
  const auto append = [&spans](Span next, double least_gap) {
    if (!spans.empty() && next.from - spans.back().to <= least_gap) {
      spans.back().to = std::max(spans.back().to, next.to);
    } else {
      spans.push_back(next);
    }
  };
  append(span, 0);
  if (spans.size() <= max_spans) return;
  // At most half of the gaps can be wider than this.
  const double least_gap = 2 * (spans.back().to - spans.front().from) / max_spans;
  std::vector<Span> all;
  all.swap(spans);
  for (const Span& next : all) append(next, least_gap);
}

Series histogram(Series style, std::span<const double> values, Span range) {
  constexpr std::size_t bins = 50;
  const double width = (range.to > range.from ? range.to - range.from : 1) / bins;
  std::vector<double> counts(bins);
  double total = 0;
  for (const double value : values) {
    const double bin = (value - range.from) / width;
    if (!std::isfinite(bin)) continue;
    ++counts[static_cast<std::size_t>(std::clamp(bin, 0.0, bins - 1.0))];
    ++total;
  }
  for (std::size_t edge = 0; edge <= bins; ++edge) {
    style.x.push_back(range.from + width * static_cast<double>(edge));
    style.y.push_back(100 * counts[std::min(edge, bins - 1)] / total);
  }
  return style;
}

}  // namespace trajudge::report
