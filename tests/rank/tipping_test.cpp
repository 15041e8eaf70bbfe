#include "trajudge/rank/tipping.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "rank/scenes.hpp"

namespace trajudge::rank::testing {
namespace {

TEST(TippingWeight, IsWhereTwoCandidatesChangePlaces) {
  RankerParameters parameters;
  parameters.evaluation.enable = true;
  std::set<std::string> keys;
  for (unsigned seed = 0; seed < 12; ++seed) {
    const Drive drive = random_drive(seed, 20, 1);
    const RankerResult result = rank_all(drive)[0];
    const std::size_t best = *result.best_index;
    for (std::size_t other = 0; other < result.candidates.size(); ++other) {
      if (other == best || result.candidates[other].invalid) continue;
      const auto weight = tipping_weight(result, parameters, best, other);
      if (!weight) continue;
      keys.insert(weight->key);
      const auto lead_at = [&](double share_of_the_way) {
        const double value =
            weight->now * std::pow(weight->tips_at / weight->now, share_of_the_way);
        const RankerResult again = rank_all(drive, 1, {{weight->key, value}})[0];
        return again.candidates[best].score - again.candidates[other].score;
      };
      EXPECT_GT(lead_at(0.98), 0) << weight->key;
      EXPECT_LT(lead_at(1.02), 0) << weight->key;
    }
  }
  EXPECT_GE(keys.size(), 3U);
}

}  // namespace
}  // namespace trajudge::rank::testing
