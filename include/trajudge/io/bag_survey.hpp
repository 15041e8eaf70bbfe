#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "trajudge/base/function_ref.hpp"
#include "trajudge/io/bag.hpp"
#include "trajudge/trajectory/cadence.hpp"

namespace trajudge::io {

struct TopicSurvey {
  static constexpr std::size_t max_frames = 8;

  Cadence recorded;              ///< By log time.
  std::set<std::string> frames;  ///< Of its headers.
};

struct TransformSurvey {
  std::string topic;
  bool is_static = false;
  Cadence stamps;
};

/// What one pass over all messages shows.
struct BagSurvey {
  static constexpr std::size_t max_transforms = 10'000;

  std::vector<TopicSurvey> topics;  ///< Parallel to Bag::topics().
  /// By child and then parent frame.
  std::map<std::pair<std::string, std::string>, TransformSurvey> transforms;
};

/// If the bag is damaged it throws Error, and `survey` keeps what came before. A topic whose
/// messages cannot be decoded only gives a warning.
void survey_bag(const Bag& bag, BagSurvey& survey, FunctionRef<void(double)> progress,
                Warnings& warnings);

}  // namespace trajudge::io
