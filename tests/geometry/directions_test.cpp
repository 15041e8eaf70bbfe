#include "trajudge/geometry/directions.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "support/instruction_sets.hpp"

namespace trajudge {
namespace {

TEST(Directions, AgreeWithAtan2AtEveryLength) {
  std::vector<double> x{1, -1, 0, 0, -0.0, -1, 1e-300, -1e300, 1};
  std::vector<double> y{0, 0, 1, -1, 1, -0.0, 1e300, 1e-300, 1};
  std::mt19937 random(1);
  for (int i = 0; i < 200; ++i) {
    x.push_back(std::normal_distribution()(random));
    y.push_back(std::normal_distribution()(random));
  }
  testing::for_each_instruction_set([&] {
    for (const std::size_t count : {0U, 1U, 3U, 4U, 7U, 209U}) {
      std::vector<double> angle(count);
      directions(std::span(x).first(count), std::span(y).first(count), angle);
      for (std::size_t i = 0; i < count; ++i) EXPECT_NEAR(angle[i], std::atan2(y[i], x[i]), 1e-15);
    }
  });
}

TEST(Directions, AreNaNForVectorsThatHaveNone) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::vector<double> x{0, infinity, 1, std::nan(""), 1};
  const std::vector<double> y{0, 1, -infinity, 1, std::nan("")};
  testing::for_each_instruction_set([&] {
    std::vector<double> angle(x.size());
    directions(x, y, angle);
    EXPECT_THAT(angle, ::testing::Each(::testing::IsNan()));
  });
}

}  // namespace
}  // namespace trajudge
