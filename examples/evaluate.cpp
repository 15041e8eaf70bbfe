// Judges odometry that overestimates distances by 2 %, on one lap of a circle.

#include <cmath>
#include <iostream>

#include "trajudge/evaluate/pose_error.hpp"

int main() {
  using namespace trajudge;
  PoseSeries truth{.name = "truth"};
  PoseSeries odometry{.name = "odometry"};
  for (int i = 0; i < 628; ++i) {
    const double heading = 0.01 * i;
    const Vector3 position{10 * std::sin(heading), 10 - 10 * std::cos(heading), 0};
    const Quaternion orientation = so3_exp(Vector3{0, 0, heading});
    truth.push_back({position, orientation});
    odometry.push_back({1.02 * position, orientation});
    truth.times.push_back(0.1 * i);
    odometry.times.push_back(0.1 * i + 0.003);
  }

  Warnings warnings;
  const evaluate::MatchedPoses poses =
      evaluate::match(truth, odometry, {.alignment = {evaluate::AlignMethod::rigid}}, warnings);
  const evaluate::PoseErrors per_second =
      evaluate::rpe(poses, {.delta = 1, .unit = evaluate::DeltaUnit::seconds}, {}, warnings);
  std::cout << "ATE: " << evaluate::translation_rmse(poses) << " m\n"
            << "RPE over 1 s: " << per_second.error.stats.rmse << " m\n";
  for (const std::string& message : warnings.messages()) std::cerr << message << '\n';
}
