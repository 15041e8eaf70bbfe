#include "io/bag/ros1/writer.hpp"

#include <initializer_list>
#include <utility>

#include "io/bag/cdr_writer.hpp"
#include "io/bag/ros1/records.hpp"

namespace trajudge::io::ros1 {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{768} * 1024;
constexpr std::size_t bag_header_bytes = 4096;
constexpr std::size_t index_entry_bytes = 12;
constexpr Op index_op{4};

using Field = std::pair<std::string_view, std::string_view>;

std::string word(std::size_t number) {
  return std::string(bytes_of(static_cast<std::uint32_t>(number)));
}

std::string fields_of(std::initializer_list<Field> fields) {
  std::string bytes;
  for (const auto& [name, value] : fields) {
    bytes.append(word(name.size() + 1 + value.size())).append(name).append("=").append(value);
  }
  return bytes;
}

std::string record(Op op, std::initializer_list<Field> fields, std::string_view data) {
  return sized(fields_of({{"op", bytes_of(op)}}) + fields_of(fields)) + sized(data);
}

}  // namespace

std::string sized(std::string_view bytes) { return word(bytes.size()).append(bytes); }

std::string time_bytes(Stamp stamp) {
  const auto nanoseconds = static_cast<std::size_t>(stamp.count());
  return word(nanoseconds / 1'000'000'000) + word(nanoseconds % 1'000'000'000);
}

void Writer::add_topic(std::string_view name, const MessageType& type) {
  connections_ += record(Op::connection, {{"conn", word(indexes_.size())}, {"topic", name}},
                         fields_of({{"topic", name},
                                    {"type", type.name},
                                    {"md5sum", type.md5sum},
                                    {"message_definition", type.definition}}));
  chunk_ = connections_;
  indexes_.emplace_back();
}

void Writer::write(std::uint32_t topic, Stamp log_time, std::string_view data) {
  if (!std::exchange(chunk_has_messages_, true)) first_time_ = log_time;
  last_time_ = log_time;
  indexes_[topic] += time_bytes(log_time) + word(chunk_.size());
  chunk_ += record(Op::message, {{"conn", word(topic)}, {"time", time_bytes(log_time)}}, data);
  if (chunk_.size() >= chunk_bytes) close_chunk();
}

void Writer::close_chunk() {
  const std::uint64_t position = magic.size() + bag_header_bytes + closed_chunks_.size();
  closed_chunks_ +=
      record(Op::chunk, {{"compression", "none"}, {"size", word(chunk_.size())}}, chunk_);
  std::string counts;
  for (std::size_t topic = 0; topic < indexes_.size(); ++topic) {
    if (indexes_[topic].empty()) continue;
    const std::string count = word(indexes_[topic].size() / index_entry_bytes);
    closed_chunks_ += record(index_op, {{"ver", word(1)}, {"conn", word(topic)}, {"count", count}},
                             std::exchange(indexes_[topic], {}));
    counts += word(topic) + count;
  }
  chunk_infos_ += record(Op::chunk_info,
                         {{"ver", word(1)},
                          {"chunk_pos", bytes_of(position)},
                          {"start_time", time_bytes(first_time_)},
                          {"end_time", time_bytes(last_time_)},
                          {"count", word(counts.size() / 8)}},
                         counts);
  ++chunk_count_;
  chunk_.clear();
  chunk_has_messages_ = false;
}

void Writer::commit() {
  if (chunk_has_messages_) close_chunk();
  const std::uint64_t index_position = magic.size() + bag_header_bytes + closed_chunks_.size();
  const auto header = [&](std::size_t padding) {
    return record(Op::bag_header,
                  {{"index_pos", bytes_of(index_position)},
                   {"conn_count", word(indexes_.size())},
                   {"chunk_count", word(chunk_count_)}},
                  std::string(padding, ' '));
  };
  file_.write(magic);
  file_.write(header(bag_header_bytes - header(0).size()));
  file_.write(closed_chunks_);
  file_.write(connections_);
  file_.write(chunk_infos_);
  file_.commit();
}

}  // namespace trajudge::io::ros1
