#include "commands/evo_options.hpp"

#include <fmt/format.h>

#include <numbers>
#include <ranges>

#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::cli {
namespace {

using evaluate::AlignMethod;

Option alignment_switch(const std::string& names, AlignMethod& target, AlignMethod method,
                        const std::string& help) {
  const Target::Reader read = [&target, method](const std::string& word) {
    bool wanted = false;
    parse_word(word, wanted);
    if (wanted && target != AlignMethod::none && target != method) {
      throw Error("give only one of --align, --align_yaw and --align_origin");
    }
    if (wanted || target == method) target = wanted ? method : AlignMethod::none;
  };
  return {names, "", read, help};
}

void add_alignment_options(Command& command, evaluate::AlignmentOptions& alignment) {
  const Target::Reader read_count = [&alignment](const std::string& word) {
    alignment.poses.reset();
    if (word != "-1") parse_word(word, alignment.poses);
  };
  command.options.insert(
      command.options.end(),
      {alignment_switch("-a,--align", alignment.method, AlignMethod::rigid,
                        "Align by the rotation and translation that fit best"),
       alignment_switch("--align_yaw", alignment.method, AlignMethod::yaw,
                        "The same, turning only about z, as for visual-inertial odometry"),
       alignment_switch("--align_origin", alignment.method, AlignMethod::origin,
                        "Put the first poses on each other"),
       {"-s,--correct_scale", "", &alignment.correct_scale, "Fit the scale too, as for one camera"},
       {"--n_to_align", "N", read_count, "Fit only the first N poses; -1, the default, is all"}});
}

void add_association_options(Command& command, evaluate::MatchOptions& matching) {
  evaluate::AssociationOptions& association = matching.association;
  const Target::Reader read_offset = [&matching](const std::string& word) {
    matching.estimate_offset = word == "auto";
    if (!matching.estimate_offset) parse_word(word, matching.association.offset);
  };
  const Target::Reader read_filter = [&matching, second = false](const std::string& word) mutable {
    if (!second) matching.thinning.motion.emplace();
    auto& [distance, angle] = *matching.thinning.motion;
    parse_word(word, second ? angle : distance);
    angle *= std::numbers::pi / 180;
    second = !second;
  };
  command.options.insert(
      command.options.end(),
      {{"--t_max_diff", "SECONDS", &association.max_difference,
        "How far apart the stamps of a pair may be; 0.01"},
       {"--t_offset", "SECONDS", read_offset,
        "Added to the estimate's stamps; 'auto' finds it from the motion"},
       enum_option<evaluate::SyncMethod>("--sync_method", "METHOD", association.method,
                                         "How to pair poses", {"nearest_time", "interpolation"}),
       {"--downsample", "N", &matching.thinning.at_most, "Keep at most N poses, evenly spread"},
       {.names = "--motion_filter",
        .value = "M DEG",
        .target = read_filter,
        .help = "Keep a pose only after moving or turning this far",
        .words = 2}});
}

void add_table_options(Command& command, const std::string& prefix, const std::string& whose,
                       const std::vector<io::PoseTableOptions*>& tables) {
  const Target::Reader read_columns = [tables](const std::string& word) {
    for (io::PoseTableOptions* table : tables) table->columns = split_list(word);
  };
  const Target::Reader read_unit = [tables](const std::string& word) {
    for (io::PoseTableOptions* table : tables) table->time_unit = io::time_unit_named(word);
  };
  command.options.push_back({prefix + "columns", "NAMES", read_columns,
                             fmt::format("The columns of {}, as in t,x,y,z,qw,qx,qy,qz", whose)});
  command.options.push_back({.names = prefix + "time_unit",
                             .value = "UNIT",
                             .target = read_unit,
                             .help = fmt::format("Of the stamps of {}", whose),
                             .choices = {"s", "ms", "us", "ns"}});
}

}  // namespace

std::vector<std::string> split_list(const std::string& word) {
  std::vector<std::string> parts;
  for (const auto& part : std::views::split(word, ',')) {
    parts.emplace_back(trimmed(std::string_view(part.begin(), part.end())));
  }
  return parts;
}

void add_matching_options(Command& command, jobs::EvaluateJob& job, const std::string& arguments) {
  jobs::PoseInputs& inputs = job.inputs;
  command.options.insert(
      command.options.begin(),
      {.names = "INPUTS",
       .target = &inputs.arguments,
       .help = fmt::format("[FORMAT] {}: each a table of poses, or a bag followed by\ntopics or TF "
                           "chains such as /tf:map.base_link",
                           arguments),
       .file = FileUse::input,
       .required = true,
       .repeatable = true});
  add_alignment_options(command, job.matching.alignment);
  add_association_options(command, job.matching);
  add_table_options(command, "--", "every table",
                    {&inputs.reference_table, &inputs.estimate_table});
  add_table_options(command, "--ref_", "the reference", {&inputs.reference_table});
  add_table_options(command, "--est_", "the others", {&inputs.estimate_table});
}

void add_judging_options(Command& command, jobs::EvaluateJob& job) {
  command.takes_topics = true;
  command.options.push_back(
      {"--t_start", "SECONDS", &job.matching.start, "Leave out the reference before this stamp"});
  command.options.push_back(
      {"--t_end", "SECONDS", &job.matching.end, "Leave out the reference after this stamp"});
  add_matching_options(command, job, "REF EST...");
}

void add_projection_option(Command& command, jobs::EvaluateJob& job) {
  command.options.push_back(
      enum_option<evaluate::Plane>("--project_to_plane", "PLANE", job.matching.plane,
                                   "Flatten, after aligning", {"xy", "xz", "yz"}));
}

void apply_shared_flags(Invocation& invocation, jobs::EvaluateJob& job) {
  job.on_failure = [&invocation](const std::string& cause) { invocation.report_failure(cause); };
  job.inputs.threads = invocation.flags().threads;
  job.inputs.topics = invocation.flags().topics;
}

}  // namespace trajudge::cli
