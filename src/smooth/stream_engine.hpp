#pragma once

#include "smooth/chain.hpp"

namespace trajudge::smooth {

/// The recursion of chain.hpp with time reversed: each new frame is one more step back, and the
/// way forward leads from the newest frame into the past.
class StreamEngine {
 public:
  /// Rows of joints are padded to a multiple of this.
  static constexpr std::size_t padding = 4;

  virtual ~StreamEngine() = default;
  virtual void push(const Stage& stage, std::span<const double> joints) = 0;
  virtual void look_back(std::size_t age, std::span<double> joints) = 0;
};

}  // namespace trajudge::smooth
