#include "trajudge/geometry/grid.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <limits>
#include <random>

#include "support/instruction_sets.hpp"

namespace trajudge::testing {
namespace {

TEST(Grid, LocatesManyPointsAsItDoesOne) {
  constexpr std::size_t stride = 24;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const CellBox window{{3, 5}, 40, 30};
  std::mt19937 random(1);
  const auto coordinate = [&](double origin) {
    const double border = origin + 0.05 * static_cast<double>(random() % 50);
    const std::array odd{border,
                         std::nextafter(border, -infinity),
                         border + 0.05 * (1 << 19),
                         border - 0.05 * (1 << 21),
                         -1e300,
                         infinity,
                         std::nan("")};
    const std::size_t pick = random() % 150;
    return pick < odd.size() ? odd[pick]
                             : border + std::uniform_real_distribution(-0.1, 0.1)(random);
  };
  for_each_instruction_set([&] {
    for (const double origin : {0.0, -7.3, 4e6, 4e9, 1e13}) {
      for (const std::size_t columns : {1, 4, 7, 8, 20}) {
        const GridFrame frame{{origin, -origin}, 0.05, 50, 50};
        std::vector<double> x(50 * stride);
        std::vector<double> y(x.size());
        for (double& value : x) value = coordinate(origin);
        for (double& value : y) value = coordinate(-origin);
        std::vector<std::int32_t> index(x.size(), -2);
        frame.locate(window, x.data(), y.data(), index, columns, stride);
        for (std::size_t i = 0; i < x.size(); ++i) {
          const std::optional<Cell> cell = frame.cell_at({x[i], y[i]});
          const int expected =
              cell && window.contains(*cell) ? static_cast<int>(window.index_of(*cell)) : -1;
          ASSERT_EQ(index[i], i % stride < columns ? expected : -2) << origin << ' ' << i;
        }
      }
    }
  });
}

}  // namespace
}  // namespace trajudge::testing
