#pragma once

#include <cstdint>
#include <memory>

#include "trajudge/validate/check.hpp"

namespace trajudge::validate {

/// Which candidates to grade.
enum class Selection : std::uint8_t { all, without_risk };

/// Grades the risk of candidates by running checks on them.
class Validator {
 public:
  /// Reads the vehicle and the keys under `validator`. By default every check of `registry` runs.
  /// `threads` is as for ThreadArena. Throws Error, naming the key, for a bad parameter.
  explicit Validator(ParameterReader& reader, int threads = 1,
                     const CheckRegistry& registry = builtin_checks());
  explicit Validator(const ParameterTree& parameters = {}, int threads = 1,
                     const CheckRegistry& registry = builtin_checks());
  Validator(Validator&&) noexcept;
  Validator& operator=(Validator&&) noexcept;
  ~Validator();

  /// Validates one cycle. The result is valid until the next call. An invalid candidate gets no
  /// risk; columns that do not fit the offsets and unusable objects throw Error. Nothing is
  /// allocated unless the cycle is larger than any before it, or reaches a new part of the road.
  const ValidatorResult& process(const CandidateBatchView& candidates, const Scene& scene,
                                 Selection selection = Selection::all);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace trajudge::validate
