#include "trajudge/smooth/motion.hpp"

namespace trajudge::smooth {

std::vector<double> MotionView::joint(std::size_t index) const {
  const std::size_t width = joint_count();
  std::vector<double> values(frames());
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = joints[k * width + index];
  return values;
}

std::vector<double> derivative(std::span<const double> t, std::vector<double> values,
                               std::size_t order) {
  for (std::size_t p = 1; p <= order && !values.empty(); ++p) {
    for (std::size_t k = 0; k + 1 < values.size(); ++k) {
      values[k] = static_cast<double>(p) * (values[k + 1] - values[k]) / (t[k + p] - t[k]);
    }
    values.pop_back();
  }
  return values;
}

}  // namespace trajudge::smooth
