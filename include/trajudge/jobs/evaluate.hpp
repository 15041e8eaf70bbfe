#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/evaluate/drift.hpp"
#include "trajudge/evaluate/nees.hpp"
#include "trajudge/evaluate/summary.hpp"
#include "trajudge/io/evo_files.hpp"
#include "trajudge/io/pose_table.hpp"
#include "trajudge/io/topic_choice.hpp"

namespace trajudge::jobs {

/// Is given the share of the reading that is done. It may stop the job by throwing.
using ReadingProgress = FunctionRef<void(double)>;

struct PoseInputs {
  /// An optional format (tum, kitti, euroc, bag, bag2, mcap), then tables and bags, each bag
  /// followed by its topics or TF chains. Content decides how each is read.
  std::vector<std::string> arguments;
  io::PoseTableOptions reference_table;
  io::PoseTableOptions estimate_table;
  io::TopicOverrides topics;  ///< "reference" and "estimate", for a bag that no topic follows.
  int threads = 0;            ///< 0 means one per core.
};

/// The first input is the reference, and each further one an estimate.
struct EvaluateJob {
  PoseInputs inputs;
  evaluate::MatchOptions matching;
  std::function<void(const PoseSeries&)> on_reference;  ///< If set, is shown it before matching.
  /// If set, a bad one of several estimates is left out, and this is given the cause.
  std::function<void(const std::string&)> on_failure;
};

struct PoseErrorJob : EvaluateJob {
  std::optional<evaluate::PairOptions> pairing;  ///< Makes it RPE instead of APE.
  evaluate::ErrorOptions errors;
  /// A zip for evo_res. With several estimates, each adds its name to that of the file.
  std::filesystem::path results;
};

struct DriftJob : EvaluateJob {
  evaluate::DriftOptions drift;
};

template <class Result>
using Evaluations = std::vector<evaluate::Evaluation<Result>>;

Evaluations<evaluate::PoseErrors> pose_errors(const PoseErrorJob& job, ReadingProgress progress,
                                              Warnings& warnings);
Evaluations<evaluate::Drift> drift(const DriftJob& job, ReadingProgress progress,
                                   Warnings& warnings);
Evaluations<evaluate::Nees> nees(EvaluateJob job, ReadingProgress progress, Warnings& warnings);

/// Describes, edits and converts trajectories. The steps run in the order of the members.
struct TrajectoryJob : EvaluateJob {
  std::string reference;  ///< A file, or a topic of the last bag; may be empty.
  bool all_topics = false;
  bool merge = false;
  bool sync = false;  ///< Keep only poses with a partner in the reference; aligning does so too.
  std::filesystem::path transform_left;
  std::filesystem::path transform_right;
  bool invert_transform = false;
  bool propagate_transform = false;
  std::filesystem::path folder;  ///< For the files below; empty for the current one.
  bool save_tum = false;
  bool save_kitti = false;
  bool save_bag = false;
  bool save_bag2 = false;
  bool overwrite = false;  ///< Allows replacing files of the same names, but never an input.
};

struct TrajectoryOutcome {
  std::vector<evaluate::SummarizedPath> paths;
  std::vector<std::filesystem::path> written;
  double compute_us = 0;
};

TrajectoryOutcome trajectories(const TrajectoryJob& job, ReadingProgress progress,
                               Warnings& warnings);

struct ResultsJob {
  std::vector<std::filesystem::path> files;
  bool use_filenames = false;  ///< As the names of the results, instead of their estimates'.
  bool merge = false;          ///< Pool all error values into one result.
  bool ignore_title = false;   ///< Do not warn of results that measure different things.
};

std::vector<io::SavedResult> saved_results(const ResultsJob& job, Warnings& warnings);

/// Its two steps: reading, and then naming or pooling.
std::vector<io::SavedResult> read_results(const ResultsJob& job, Warnings& warnings);
std::vector<io::SavedResult> arrange_results(const ResultsJob& job,
                                             std::vector<io::SavedResult> results);

}  // namespace trajudge::jobs
