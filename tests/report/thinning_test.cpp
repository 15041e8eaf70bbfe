#include "trajudge/report/thinning.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "trajudge/report/film.hpp"

namespace trajudge::report {
namespace {

TEST(Thinner, KeepsAShortSeriesWhole) {
  const std::vector<double> x{0, 1, 2, 3};
  const std::vector<double> y{5, 5, 5, 6};
  const Series series = thinned_series({}, x, y);
  EXPECT_EQ(series.x, x);
  EXPECT_EQ(series.y, y);
  EXPECT_FALSE(series.thinned);
}

TEST(Thinner, KeepsTheEndsEveryLonePeakAndAGap) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> noise(-1, 1);
  for (const std::size_t count : {1001U, 4096U, 300'007U}) {
    std::vector<double> x(count);
    std::iota(x.begin(), x.end(), 0);
    std::vector<double> y(count);
    std::ranges::generate(y, [&] { return noise(random); });
    for (std::size_t peak = 1; peak <= 20; ++peak) y[peak * (count / 21)] = peak % 2 == 0 ? 9 : -9;
    y[7] = std::nan("");

    const Series series = thinned_series({}, x, y, 1000);
    EXPECT_TRUE(series.thinned);
    EXPECT_LE(series.x.size(), 1000U);
    EXPECT_TRUE(std::ranges::is_sorted(series.x));
    EXPECT_EQ(series.x.front(), 0);
    EXPECT_EQ(series.x.back(), x.back());
    EXPECT_EQ(std::ranges::count(series.y, 9), 10);
    EXPECT_EQ(std::ranges::count(series.y, -9), 10);
    EXPECT_EQ(std::ranges::count_if(series.y, [](double value) { return std::isnan(value); }), 1);
  }
}

TEST(Thinner, KeepsTheExtremesOfEveryStretchOfAWalk) {
  std::mt19937 random(2);
  std::normal_distribution<double> step;
  std::vector<double> x(std::size_t{1} << 17);
  std::iota(x.begin(), x.end(), 0);
  std::vector<double> y(x.size());
  std::ranges::generate(y, [&, sum = 0.0]() mutable { return sum += step(random); });
  Thinner thinner(2, 1000);
  for (std::size_t i = 0; i < x.size(); ++i) thinner.add({x[i], y[i]});
  const Series series = thinner.series({});
  constexpr std::size_t stretch = 2048;
  for (std::size_t first = 0; first < y.size(); first += stretch) {
    const auto [lowest, highest] = std::ranges::minmax(std::span(y).subspan(first, stretch));
    EXPECT_EQ(std::ranges::count(series.y, lowest), 1) << first;
    EXPECT_EQ(std::ranges::count(series.y, highest), 1) << first;
  }
}

TEST(Spans, StayFewAndCoverAllThatWasAdded) {
  std::vector<Span> spans;
  for (int i = 0; i < 50'000; ++i) add_span(spans, {1.0 * i, i + 0.25});
  EXPECT_LE(spans.size(), 4000U);
  for (int i = 0; i < 50'000; i += 97) {
    EXPECT_TRUE(
        std::ranges::any_of(spans, [i](Span span) { return span.from <= i && i < span.to; }));
  }
}

TEST(Histogram, GivesPercentOfTheFiniteValues) {
  const Series series = histogram({}, std::vector<double>{0, 0.01, 0.5, 1, std::nan("")}, {0, 1});
  EXPECT_EQ(series.y[0], 50);
  EXPECT_EQ(series.y[25], 25);
  EXPECT_EQ(series.y[49], 25);
  EXPECT_EQ(series.x.back(), 1);
}

TEST(Film, StaysWithinItsBytesAndKeepsRareKinds) {
  Film film(100'000);
  int drawn = 0;
  for (int i = 0; i < 100'000; ++i) {
    const Film::Kind usual = i % 2 == 0 ? Film::Kind::event : Film::Kind::ordinary;
    film.offer(i % 10'000 == 77 ? Film::Kind::alarm_begins : usual, [&] {
      ++drawn;
      return Frame{.time = 1.0 * i};
    });
  }
  std::size_t bytes = 0;
  for (const Film::Still& still : film.stills()) bytes += still.json.size();
  EXPECT_LE(bytes, 100'000U);
  EXPECT_GT(bytes, 40'000U);
  EXPECT_LT(drawn, 10'000);
  EXPECT_EQ(std::ranges::count(film.stills(), Film::Kind::alarm_begins, &Film::Still::kind), 10);
  EXPECT_NE(film.thinning_note().find("of 100000"), std::string::npos);
}

}  // namespace
}  // namespace trajudge::report
