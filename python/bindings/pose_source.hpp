#pragma once

#include "jobs/pose_sources.hpp"
#include "support.hpp"

namespace trajudge::python {

/// An array with a row for each pose, or a path and a topic.
class Source {
 public:
  /// `role` chooses the topic of a bag, and names an array.
  Source(nb::handle source, std::string role, const nb::dict& options);

  /// It needs no GIL.
  PoseSeries read(Call& call);

  bool is_same_topic(const Source& other) const {
    return file_.bag && file_.path == other.file_.path && file_.topic == other.file_.topic;
  }

  /// Its path is empty for an array.
  const jobs::PoseSource& file() const { return file_; }

 private:
  PoseSeries collect(Call& call) const;

  std::string role_;
  Array rows_;
  jobs::PoseSource file_;
};

/// The fields of trajudge.Poses.
nb::tuple to_fields(const PoseSeries& poses);

/// From the keyword arguments of trajudge.ape.
evaluate::MatchOptions match_options(const nb::dict& options);

}  // namespace trajudge::python
