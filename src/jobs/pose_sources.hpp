#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "trajudge/jobs/evaluate.hpp"

namespace trajudge::jobs {

/// A table, or a topic or TF chain of a bag.
struct PoseSource {
  std::filesystem::path path;
  std::shared_ptr<const io::Bag> bag{};
  std::string topic{};  ///< Empty if it is still to be chosen.
  io::PoseTableOptions table{};
  std::string failure{};  ///< If set, reading it throws this.
};

enum class ReferenceAt : std::uint8_t { nowhere, first, last };

/// Sorts the arguments into files and topics, each with the options for its role.
std::vector<PoseSource> find_sources(const PoseInputs& inputs, ReferenceAt reference,
                                     Warnings& warnings);

/// Gives a bag without a topic the one for `role`, by name or by type.
void choose_topic(PoseSource& source, const std::string& role, const io::TopicOverrides& topics);

/// Reads large tables side by side.
std::vector<PoseSeries> read_sources(std::span<const PoseSource> sources, int threads,
                                     ReadingProgress progress, Warnings& warnings);

/// What trajectories() does after the reading. If the job has a reference, it is the last source.
TrajectoryOutcome edit_trajectories(const TrajectoryJob& job, std::span<const PoseSource> sources,
                                    std::vector<PoseSeries> series, Warnings& warnings);

/// A different word for each source, fit for the name of a file.
std::vector<std::string> short_names(std::span<const PoseSource> sources);

std::vector<std::filesystem::path> paths_of(std::span<const PoseSource> sources);

}  // namespace trajudge::jobs
