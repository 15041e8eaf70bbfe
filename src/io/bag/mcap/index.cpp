#include "io/bag/mcap/index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "io/bag/limits.hpp"
#include "io/bag/mcap/records.hpp"

namespace trajudge::io::mcap {
namespace {

/// A plain chunk above this size is cut into blocks, so that it is never in memory as a whole.
constexpr std::uint64_t largest_plain_chunk = 16 * mebibyte;

struct Footer {
  std::uint64_t offset = 0;
  std::uint64_t summary_offset = 0;  ///< 0 means no summary.
  std::uint32_t summary_checksum = 0;
};

std::optional<Footer> read_footer(BagFile& file) {
  constexpr std::uint64_t size = record_prefix_bytes + footer_content_bytes + magic.size();
  if (file.size() < magic.size() + size) return std::nullopt;
  Footer footer{.offset = file.size() - size};
  const std::string bytes = file.read(footer.offset, size);
  Fields fields(bytes);
  if (!bytes.ends_with(magic) || fields.number<Op>() != Op::footer) return std::nullopt;
  fields.number<std::uint64_t>();  // length
  footer.summary_offset = fields.number<std::uint64_t>();
  fields.number<std::uint64_t>();  // where the summary's own offsets are
  footer.summary_checksum = fields.number<std::uint32_t>();
  return footer;
}

class Indexer {
 public:
  explicit Indexer(BagFile& file) : file_(file) {}

  /// Throws Damaged unless the summary accounts for every message.
  Index from_summary(const Footer& footer) && {
    if (footer.summary_offset < magic.size() || footer.summary_offset > footer.offset) {
      throw Damaged("there is no summary");
    }
    const std::uint64_t size = footer.offset - footer.summary_offset;
    // The checksum also covers the footer, up to the checksum itself.
    const std::uint64_t tail = record_prefix_bytes + footer_content_bytes - sizeof(std::uint32_t);
    Records records(file_range(file_, footer.summary_offset, size + tail), size,
                    footer.summary_checksum != 0);
    std::string statistics;
    while (records.next()) {
      declare(records);
      if (records.op() == Op::chunk_index) add_indexed_chunk(records.fields());
      if (records.op() != Op::statistics) continue;
      Fields fields = records.fields();
      statistics = fields.take(fields.left());
    }
    records.bytes().skip(tail);
    if (records.bytes().checksum().value_or(footer.summary_checksum) != footer.summary_checksum) {
      throw Damaged("the summary fails its checksum");
    }
    expect_no_messages_until(footer.summary_offset);
    take_counts(Fields(statistics));
    return std::move(index_);
  }

  /// Without a footer, the first damage is taken for the end of the recording.
  Index from_records(const std::optional<Footer>& footer) && {
    try {
      scan(magic.size(), (footer ? footer->offset : file_.size()) - magic.size(), false);
    } catch (const Damaged&) {
      if (footer) throw;
    }
    index_.contents.cut_off = !footer && !data_ended_;
    return std::move(index_);
  }

 private:
  /// Takes note of a schema or channel. Other records are left alone.
  void declare(Records& records) {
    if (records.op() != Op::schema && records.op() != Op::channel) return;
    Fields fields = records.fields();
    const auto id = fields.number<std::uint16_t>();
    BagTopic topic;
    if (records.op() == Op::schema) {
      if (id == 0 || schemas_.contains(id)) return;
      topic.type = fields.sized();
      if (fields.sized().ends_with("msg")) topic.definition = fields.sized();
      schemas_[id] = topic;
    } else {
      if (index_.channels.contains(id)) return;
      const auto schema = fields.number<std::uint16_t>();
      if (schema != 0 && !schemas_.contains(schema)) throw Damaged("a channel has no schema");
      if (schema != 0) topic = schemas_[schema];
      topic.name = fields.sized();
      topic.encoding = fields.sized();
      index_.channels.add(id, index_.contents.topics.size());
      index_.contents.topics.push_back(topic);
    }
    topic_bytes_ +=
        topic.name.size() + topic.type.size() + topic.encoding.size() + topic.definition.size();
    check_topic_bytes(topic_bytes_);
  }

  void add_indexed_chunk(Fields fields) {
    Block block;
    block.first_time = checked_log_time(fields.number<std::int64_t>());
    block.last_time = checked_log_time(fields.number<std::int64_t>());
    const auto offset = fields.number<std::uint64_t>();
    const auto length = fields.number<std::uint64_t>();
    for (Fields indexes(fields.sized()); indexes.left() > 0; indexes.number<std::uint64_t>()) {
      block.add_topic(index_.channels.topic(indexes.number<std::uint16_t>()));
    }
    const auto indexes_length = fields.number<std::uint64_t>();
    const bool plain = fields.sized().empty();
    fields.number<std::uint64_t>();  // compressed size
    const auto size = fields.number<std::uint64_t>();
    if (std::max({offset, length, indexes_length}) > file_.size()) {
      throw Damaged("a chunk lies outside the file");
    }

    expect_no_messages_until(offset);
    indexed_until_ = offset + length + indexes_length;
    if (plain && size > largest_plain_chunk) {
      const ChunkHeader chunk(file_, offset);
      scan(chunk.content_offset, chunk.content_size, true);
    } else {
      add_block(std::move(block), {offset, size, true});
    }
  }

  /// Checks the stretch after the last indexed chunk, since an index may leave messages out.
  void expect_no_messages_until(std::uint64_t offset) {
    if (offset < indexed_until_) throw Damaged("the index is out of order");
    for (Records gap(file_, indexed_until_, offset - indexed_until_); gap.next();) {
      if (gap.op() == Op::message || gap.op() == Op::chunk) throw Damaged("the index has a gap");
    }
  }

  void take_counts(Fields statistics) {
    auto uncounted = statistics.number<std::uint64_t>();
    statistics.take(2 + 4 * 4 + 2 * 8);  // counts of other records, first and last log time
    for (Fields counts(statistics.sized()); counts.left() > 0;) {
      BagTopic& topic =
          index_.contents.topics[index_.channels.topic(counts.number<std::uint16_t>())];
      topic.count = counts.number<std::uint64_t>();
      uncounted -= topic.count;
    }
    if (uncounted != 0) throw Damaged("the statistics are incomplete");
  }

  /// Indexes the plain records in a part of the file.
  void scan(std::uint64_t offset, std::uint64_t size, bool in_chunk) {
    Records records(file_, offset, size);
    bool in_run = false;
    while (next_record(records, offset, in_chunk)) {
      declare(records);
      if (records.op() == Op::data_end && !in_chunk) {
        data_ended_ = true;
        return;
      }
      if (records.op() == Op::chunk && !in_chunk) {
        in_run = false;
        scan_chunk(offset + records.begin(), false);
      }
      if (records.op() != Op::message) continue;
      if (!std::exchange(in_run, true)) add_block({}, {offset + records.begin(), 0, false});
      add_message(records);
      Place& place = index_.places.back();
      place.size = offset + records.end() - place.offset;
      in_run = place.size < Block::usual_bytes;
    }
  }

  /// As records.next(), but first saves what it can of a chunk that the end of the file cuts.
  bool next_record(Records& records, std::uint64_t offset, bool in_chunk) {
    try {
      return records.next();
    } catch (const Damaged&) {
      if (records.op() == Op::chunk && !in_chunk) scan_chunk(offset + records.begin(), true);
      throw;
    }
  }

  void scan_chunk(std::uint64_t offset, bool cut) {
    const ChunkHeader chunk(file_, offset);
    const bool plain = chunk.compression.empty();
    if (plain && (cut || chunk.content_size > largest_plain_chunk)) {
      scan(chunk.content_offset, std::min(chunk.content_size, file_.size() - chunk.content_offset),
           true);
      return;
    }
    if (!cut) check_chunk_size(chunk.expanded_size);
    Records records(chunk.open(file_), cut ? limits::chunk_bytes : chunk.expanded_size);
    add_block({}, {offset, 0, true});
    while (records.next()) {
      declare(records);
      if (records.op() == Op::message) add_message(records);
      records.skip_rest();
      index_.places.back().size = records.end();
    }
    if (!records.bytes().at_end()) throw Damaged("a chunk holds more than it states");
  }

  void add_block(Block block, const Place& place) {
    index_.contents.blocks.push_back(std::move(block));
    index_.places.push_back(place);
  }

  void add_message(Records& records) {
    const MessageHeader header = records.message_header();
    const std::size_t topic = index_.channels.topic(header.channel);
    records.skip_rest();
    ++index_.contents.topics[topic].count;
    index_.contents.blocks.back().add_message(topic, header.log_time);
  }

  BagFile& file_;
  Index index_;
  std::map<std::uint16_t, BagTopic> schemas_;  ///< Each has a type and a definition.
  std::uint64_t topic_bytes_ = 0;
  std::uint64_t indexed_until_ = magic.size();
  bool data_ended_ = false;
};

}  // namespace

void Channels::add(std::uint16_t id, std::size_t topic) {
  if (id >= topics_.size()) topics_.resize(id + std::size_t{1}, none);
  topics_[id] = topic;
}

std::size_t Channels::topic(std::uint16_t id) const {
  if (!contains(id)) throw Damaged(fmt::format("channel {} is used but never declared", id));
  return topics_[id];
}

Index read_index(BagFile& file) {
  const std::optional<Footer> footer = read_footer(file);
  try {
    return footer ? Indexer(file).from_summary(*footer) : Indexer(file).from_records(footer);
  } catch (const Damaged&) {
    return Indexer(file).from_records(footer);
  }
}

}  // namespace trajudge::io::mcap
