#include "io/bag/mcap/writer.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <utility>

#include "io/bag/container.hpp"
#include "io/bag/mcap/format.hpp"

namespace trajudge::io::mcap {
namespace {

using std::uint16_t;
using std::uint32_t;
using std::uint64_t;

/// Numbers go in as they are; strings, byte arrays and maps follow their length.
template <class... Fields>
void append(std::string& out, const Fields&... fields) {
  const auto append_one = [&]<class Field>(const Field& field) {
    if constexpr (std::is_convertible_v<Field, std::string_view>) {
      const std::string_view bytes = field;
      append(out, static_cast<uint32_t>(bytes.size()));
      out += bytes;
    } else {
      out.append(reinterpret_cast<const char*>(&field), sizeof field);
    }
  };
  (append_one(fields), ...);
}

/// A record up to the `more` bytes that end it.
template <class... Fields>
std::string record_start(Op op, uint64_t more, const Fields&... fields) {
  std::string content;
  append(content, fields...);
  std::string start;
  append(start, op, uint64_t{content.size() + more});
  return start + content;
}

template <class... Fields>
std::string record(Op op, const Fields&... fields) {
  return record_start(op, 0, fields...);
}

uint32_t checksum(std::string_view bytes) {
  return libdeflate_crc32(0, bytes.data(), bytes.size());
}

/// Schema 0 means none, so ids start at 1. Each channel has the schema of its own id.
uint16_t id_of(std::size_t topic) { return static_cast<uint16_t>(topic + 1); }

}  // namespace

void Writer::TimeRange::add(uint64_t time) {
  first = std::min(first, time);
  last = std::max(last, time);
}

Writer::Writer(const std::filesystem::path& path) : file_(path) {
  file_.write(magic);
  file_.write(record(Op::header, "ros2", "trajudge"));
}

uint16_t Writer::add_topic(std::string_view name, std::string_view type,
                           std::string_view definition) {
  const auto topic = static_cast<uint16_t>(channels_.size());
  channels_.emplace_back();
  std::string metadata;
  append(metadata, "offered_qos_profiles", "");
  const std::string schema = record(Op::schema, id_of(topic), type, "ros2msg", definition);
  const std::string channel =
      record(Op::channel, id_of(topic), id_of(topic), name, "cdr", metadata);
  file_.write(schema + channel);
  schema_records_ += schema;
  channel_records_ += channel;
  return topic;
}

void Writer::write(uint16_t topic, Stamp log_time, std::string_view data) {
  const auto time = static_cast<uint64_t>(std::max(log_time, Stamp{}).count());
  Channel& channel = channels_.at(topic);
  append(channel.index, time, uint64_t{chunk_.size()});
  append(chunk_, Op::message, uint64_t{message_header_bytes + data.size()}, id_of(topic),
         static_cast<uint32_t>(channel.count++), time, time);
  chunk_ += data;
  chunk_times_.add(time);
  times_.add(time);
  if (chunk_.size() >= Block::usual_bytes) close_chunk();
}

void Writer::close_chunk() {
  if (chunk_.empty()) return;
  const auto [first, last] = std::exchange(chunk_times_, {});
  const uint64_t size = chunk_.size();
  const uint64_t begin = file_.size();
  file_.write(record_start(Op::chunk, size, first, last, size, checksum(chunk_), "", size));
  file_.write(chunk_);
  chunk_.clear();
  const uint64_t end = file_.size();

  std::string index_offsets;
  for (std::size_t topic = 0; topic < channels_.size(); ++topic) {
    std::string& index = channels_[topic].index;
    if (index.empty()) continue;
    append(index_offsets, id_of(topic), file_.size());
    file_.write(record(Op::message_index, id_of(topic), index));
    index.clear();
  }
  chunk_index_records_ += record(Op::chunk_index, first, last, begin, end - begin, index_offsets,
                                 file_.size() - end, "", size, size);
  ++chunk_count_;
}

std::string Writer::statistics() const {
  uint64_t messages = 0;
  std::string counts;
  for (std::size_t topic = 0; topic < channels_.size(); ++topic) {
    messages += channels_[topic].count;
    append(counts, id_of(topic), channels_[topic].count);
  }
  const auto topics = static_cast<uint16_t>(channels_.size());
  const uint32_t attachments = 0;
  const uint32_t metadata = 0;
  return record(Op::statistics, messages, topics, uint32_t{topics}, attachments, metadata,
                chunk_count_, std::min(times_.first, times_.last), times_.last, counts);
}

void Writer::commit() {
  close_chunk();
  const uint32_t no_checksum = 0;
  file_.write(record(Op::data_end, no_checksum));

  const uint64_t begin = file_.size();
  std::string summary;
  std::string offsets;
  const auto add_group = [&](Op op, std::string_view records) {
    if (records.empty()) return;
    offsets += record(Op::summary_offset, op, begin + summary.size(), uint64_t{records.size()});
    summary += records;
  };
  add_group(Op::schema, schema_records_);
  add_group(Op::channel, channel_records_);
  add_group(Op::statistics, statistics());
  add_group(Op::chunk_index, chunk_index_records_);
  summary += offsets + record_start(Op::footer, sizeof(uint32_t), begin, begin + summary.size());
  append(summary, checksum(summary));
  file_.write(summary);
  file_.write(magic);
  file_.commit();
}

}  // namespace trajudge::io::mcap
