#include "io/bag/messages/candidates.hpp"

#include <exception>

#include "io/bag/cdr_reader.hpp"
#include "io/bag/cdr_writer.hpp"
#include "io/bag/limits.hpp"

namespace trajudge::io::msg {
namespace {

constexpr std::size_t least_candidate_bytes = 8 + 4 + 16 + 4;
constexpr std::size_t least_generator_bytes = 16 + 4;

TrajectoryPoint read_point(CdrReader& cdr) {
  return {cdr.number<std::int32_t>(), cdr.number<std::uint32_t>(), read_pose(cdr),
          cdr.number<float>(),        cdr.number<float>(),         cdr.number<float>(),
          cdr.number<float>(),        cdr.number<float>(),         cdr.number<float>()};
}

}  // namespace

TrajectoryPoints::TrajectoryPoints(std::span<const TrajectoryPoint> points) {
  if (points.empty()) return;
  const std::string_view bytes(reinterpret_cast<const char*>(points.data()), points.size_bytes());
  first_time_ = bytes.substr(0, time_bytes);
  rest_ = bytes.substr(time_bytes);
}

const Candidates& CandidatesReader::read(std::string_view message) {
  try {
    read_as(with_turn_indicators_, message);
  } catch (const Error&) {
    const std::exception_ptr first_cause = std::current_exception();
    try {
      read_as(!with_turn_indicators_, message);
    } catch (const Error&) {
      std::rethrow_exception(first_cause);
    }
    with_turn_indicators_ = !with_turn_indicators_;
  }
  return read_;
}

void CandidatesReader::read_as(bool with_turn_indicators, std::string_view message) {
  CdrReader cdr(message);
  swapped_.clear();
  // With room for all, adding points never moves those of earlier candidates.
  if (cdr.swapped()) swapped_.reserve(message.size() / sizeof(TrajectoryPoint));

  read_.candidates.clear();
  for (std::size_t left = cdr.length(least_candidate_bytes, limits::candidates); left > 0; --left) {
    Candidate candidate{read_header(cdr), read_uuid(cdr), read_points(cdr)};
    if (with_turn_indicators) {
      candidate.turn_indicators_stamp = cdr.time();
      candidate.turn_indicators = cdr.number<std::uint8_t>();
    }
    read_.candidates.push_back(candidate);
  }
  read_.generators.clear();
  for (std::size_t left = cdr.length(least_generator_bytes, limits::candidates); left > 0; --left) {
    read_.generators.push_back({read_uuid(cdr), cdr.string()});
    if (read_.generators.back().name.size() > limits::name_bytes) {
      throw Error(
          fmt::format("a generator's name exceeds the limit of {} bytes", limits::name_bytes));
    }
  }
  cdr.expect_end();
}

TrajectoryPoints CandidatesReader::read_points(CdrReader& cdr) {
  const std::size_t count = cdr.length(sizeof(TrajectoryPoint));
  if (count == 0) return {};
  if (cdr.swapped()) {
    for (std::size_t i = 0; i < count; ++i) swapped_.push_back(read_point(cdr));
    return TrajectoryPoints(std::span(swapped_).last(count));
  }
  constexpr std::size_t time_bytes = TrajectoryPoints::time_bytes;
  return {cdr.bytes(time_bytes),
          cdr.bytes(count * sizeof(TrajectoryPoint) - time_bytes, sizeof(double))};
}

void write(CdrWriter& cdr, const Candidates& message, std::span<const float> scores) {
  cdr.length(message.candidates.size());
  for (std::size_t i = 0; i < message.candidates.size(); ++i) {
    const Candidate& candidate = message.candidates[i];
    write(cdr, candidate.header);
    write(cdr, candidate.generator_id);
    cdr.length(candidate.points.size());
    if (candidate.points.size() > 0) {
      cdr.bytes(candidate.points.first_time());
      cdr.bytes(candidate.points.rest(), sizeof(double));
    }
    cdr.time(candidate.turn_indicators_stamp);
    cdr.number(candidate.turn_indicators);
    if (!scores.empty()) cdr.number(scores[i]);
  }
  cdr.length(message.generators.size());
  for (const GeneratorInfo& generator : message.generators) {
    write(cdr, generator.id);
    cdr.string(generator.name);
  }
}

}  // namespace trajudge::io::msg
