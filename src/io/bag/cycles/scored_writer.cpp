#include <vector>

#include "io/bag/cdr_writer.hpp"
#include "io/bag/cycles/conversion.hpp"
#include "io/bag/mcap/writer.hpp"
#include "io/bag/messages/definitions.hpp"
#include "trajudge/io/bag.hpp"
#include "trajudge/io/scored_bag.hpp"

namespace trajudge::io {

struct ScoredBagWriter::State {
  explicit State(const std::filesystem::path& path) : file(path) {}

  mcap::Writer file;
  std::uint16_t topic =
      file.add_topic("/trajudge/output/scored_trajectories", msg::Candidates::scored_type,
                     msg::definition_of(msg::Candidates::scored_type));
  msg::CandidatesReader reader;
  MessageFromBatch converter;
  std::vector<float> scores;
  CdrWriter cdr;
};

ScoredBagWriter::ScoredBagWriter(const std::filesystem::path& path)
    : state_(std::make_unique<State>(path)) {}

ScoredBagWriter::~ScoredBagWriter() = default;

void ScoredBagWriter::write(const replay::Cycle& cycle, const rank::RankerResult& result,
                            const CycleLog* log) {
  State& state = *state_;
  const BagMessage* recorded = log != nullptr ? log->candidates_message() : nullptr;
  const msg::Candidates& message = recorded != nullptr
                                       ? state.reader.read(recorded->data)
                                       : state.converter.convert(cycle.candidates, log);
  if (result.candidates.size() != message.candidates.size()) {
    throw Error(fmt::format("{} scores do not fit a cycle of {} candidates",
                            result.candidates.size(), message.candidates.size()));
  }
  state.scores.clear();
  for (const rank::ScoredTrajectory& scored : result.candidates) {
    state.scores.push_back(static_cast<float>(scored.score));
  }
  state.cdr.begin();
  msg::write(state.cdr, message, state.scores);
  state.file.write(state.topic, recorded != nullptr ? recorded->log_time : cycle.stamp,
                   state.cdr.message());
}

void ScoredBagWriter::commit() { state_->file.commit(); }

}  // namespace trajudge::io
