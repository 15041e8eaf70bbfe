#pragma once

#include "support.hpp"
#include "trajudge/report/page.hpp"

namespace trajudge::python {

/// The page that the keyword argument `report` asks for, if it does.
class Report {
 public:
  /// Throws Error if the page would replace a file of another kind, or one that an argument names.
  explicit Report(const nb::dict& options);

  bool wanted() const { return path_.has_value(); }

  /// Does nothing without a section. It needs no GIL.
  void write(std::optional<report::Section> section, const Warnings& warnings) const;

 private:
  std::optional<Path> path_;
};

}  // namespace trajudge::python
