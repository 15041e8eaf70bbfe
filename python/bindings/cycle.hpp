#pragma once

#include "support.hpp"
#include "trajudge/trajectory/candidates.hpp"
#include "trajudge/validate/check.hpp"

namespace trajudge::python {

/// The arguments of one cycle as the core takes them. It reuses its memory from cycle to cycle.
class CycleArguments {
 public:
  /// Takes a trajudge.scene.Arguments, whose arrays must live for as long as this is used.
  void read(nb::handle cycle);

  void set_road(const std::vector<std::pair<Array, std::optional<double>>>& areas);

  const CandidateBatchView& candidates() const { return candidates_; }
  const validate::Scene& scene() const { return scene_; }

 private:
  void read_labels(const nb::list& risks, const nb::list& generators, Stamp stamp);
  void read_objects(const nb::list& objects, Stamp stamp);

  std::vector<CandidateInfo> info_;
  Objects objects_;
  CandidateBatchView candidates_;
  validate::Scene scene_;
};

}  // namespace trajudge::python
