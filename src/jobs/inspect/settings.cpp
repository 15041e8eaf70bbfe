// Parameter files and robot models.

#include <algorithm>
#include <array>

#include "jobs/inspect/inspector.hpp"
#include "trajudge/critics/planner.hpp"
#include "trajudge/io/nav2_parameters.hpp"
#include "trajudge/io/ros_parameters.hpp"
#include "trajudge/io/urdf.hpp"
#include "trajudge/replay/selector.hpp"

namespace trajudge::jobs {
namespace {

void check_dwb(Inspector& inspector) {
  inspector.attempt("DWB", {}, [&](Warnings& warnings) {
    const critics::DwbPlanner planner(
        io::read_nav2_parameters({inspector.job.file}, inspector.job.overrides, warnings).tree,
        warnings);
    const critics::SamplingOptions& sampling = planner.sampling();
    inspector.find(
        Severity::note,
        fmt::format("DWB looks {:.3g} s ahead at {:.3g} to {:.3g} m/s and up to {:.3g} rad/s; "
                    "plan and drive take this file as --params",
                    sampling.sim_time, sampling.x.min, sampling.x.max, sampling.theta.max));
  });
}

void check_ranker(Inspector& inspector) {
  inspector.attempt("ranker", {"demo", "--params", inspector.file}, [&](Warnings& warnings) {
    const replay::Selector selector(io::read_parameters({inspector.job.file}, {}, warnings));
    for (const std::string& message : selector.warnings().messages()) warnings.add(message);
    inspector.find(Severity::note, "the ranker and the validator accept these parameters");
  });
}

}  // namespace

void inspect_parameters(Inspector& inspector) {
  bool for_dwb = false;
  bool for_ranker = false;
  inspector.attempt("reading", {}, [&](Warnings& warnings) {
    const replay::Selector stock;
    Inventory nodes{"nodes", {"node", "parameters"}};
    Inventory values{"parameters", {"node", "key", "value"}, {}, true};
    for (const auto& [node, tree] : io::read_parameter_files({inspector.job.file}, warnings)) {
      nodes.rows.push_back({node, tree.entries().size()});
      for (const auto& [key, entry] : tree.entries()) {
        const std::string value = to_string(entry.value);
        values.rows.push_back({node, key, value});
        for_dwb |= value.find("DWBLocalPlanner") < value.size() || key.ends_with("vx_samples");
        for_ranker |= stock.effective_parameters().find(key) != nullptr;
      }
    }
    inspector.result.summary =
        fmt::format("a parameter file with {} for {}", counted(values.rows.size(), "value"),
                    counted(nodes.rows.size(), "node"));
    inspector.list(std::move(nodes));
    inspector.list(std::move(values));
    if (!for_dwb && !for_ranker)
      inspector.find(Severity::note,
                     "it sets up neither DWB nor the ranker, so its values are not checked");
  });
  if (for_dwb) check_dwb(inspector);
  if (for_ranker) check_ranker(inspector);
}

void inspect_urdf(Inspector& inspector) {
  inspector.attempt("reading", {}, [&](Warnings& warnings) {
    const Robot robot = io::read_urdf(inspector.job.file, warnings);
    constexpr std::array kinds{"fixed", "revolute", "continuous", "prismatic"};
    Inventory joints{"joints", {"joint", "type", "lower", "upper", "velocity"}};
    std::vector<std::string> unlimited;
    for (const RobotJoint& joint : robot.joints()) {
      if (!joint.moves()) continue;
      joints.rows.push_back({joint.name,
                             std::string(kinds.at(static_cast<std::size_t>(joint.kind))),
                             joint.lower, joint.upper, joint.max_velocity});
      if (!joint.max_velocity && !joint.mimic) unlimited.push_back(joint.name);
    }
    inspector.result.summary =
        fmt::format("a URDF with {} and {} fixed", counted(joints.rows.size(), "moving joint"),
                    robot.joints().size() - joints.rows.size());
    inspector.list(std::move(joints));
    if (unlimited.empty()) return;
    inspector.find(Severity::warning,
                   fmt::format("{} without a velocity limit, such as {}",
                               counted(unlimited.size(), "joint"), unlimited.front()));
  });
}

}  // namespace trajudge::jobs
