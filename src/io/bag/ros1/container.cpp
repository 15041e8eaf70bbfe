#include "io/bag/container.hpp"

#include <fmt/format.h>

#include <map>
#include <optional>
#include <utility>

#include "io/bag/limits.hpp"
#include "io/bag/ros1/records.hpp"

namespace trajudge::io {
namespace {

using ros1::Op;
using ros1::Records;

/// Each connection is a topic, and each chunk a block.
class Ros1Container final : public Container {
 public:
  explicit Ros1Container(std::unique_ptr<BagFile> file) : file_(std::move(file)) {}

  Contents index() override {
    if (file_->read(0, ros1::magic.size()) != ros1::magic) {
      throw Error("only format 2.0 of ROS 1 bags can be read; convert it with `rosbag fix`");
    }
    Records header(rest_from(ros1::magic.size()));
    if (!header.next() || header.op() != Op::bag_header) throw Damaged("the bag has no header");
    // The recorder writes the index, and where it is, when it closes the bag.
    const auto index_offset = header.number<std::uint64_t>("index_pos");
    contents_.cut_off = index_offset == 0 || index_offset > file_->size();
    if (contents_.cut_off || !read_index(index_offset, header)) {
      scan(ros1::magic.size() + header.end(), contents_.cut_off ? file_->size() : index_offset);
    }
    return std::move(contents_);
  }

  void load(std::size_t block, const std::vector<bool>& wanted, LoadedBlock& loaded) override {
    const Place& place = places_[block];
    try {
      const Chunk chunk = open_chunk(place.offset);
      Records& records = *chunk.records;
      const std::uint64_t size = place.scanned_size.value_or(chunk.size);
      while (records.end() < size) {
        if (!records.next()) throw Damaged("a chunk holds less than it states");
        if (records.end() > size) throw Damaged("a chunk holds more than it states");
        if (records.op() != Op::message) continue;
        const std::size_t topic = topic_of(records.number<std::uint32_t>("conn"));
        if (!wanted[topic]) continue;
        loaded.announce(topic, records.time("time"), records.left());
        records.append_data(loaded.bytes);
      }
      // Reading to the end also makes bz2 and lz4 verify their checksums.
      if (!place.scanned_size && records.next()) throw Damaged("a chunk holds more than it states");
    } catch (const Damaged& damage) {
      throw Damaged(fmt::format("{} (after byte {})", damage.what(), place.offset));
    }
  }

  void close() override { file_->close(); }

 private:
  struct Place {
    std::uint64_t offset = 0;
    std::optional<std::uint64_t> scanned_size;  ///< Of its whole records, if there is no index.
  };

  struct Chunk {
    std::unique_ptr<Records> records;
    std::uint64_t size = 0;  ///< Once expanded; 0 while the recorder is still filling it.
  };

  std::unique_ptr<ByteSource> rest_from(std::uint64_t offset) {
    return file_range(*file_, offset, file_->size());
  }

  Chunk open_chunk(std::uint64_t offset) {
    Records chunk(rest_from(offset));
    if (!chunk.next() || chunk.op() != Op::chunk) throw Damaged("the index points to no chunk");
    const auto size = chunk.number<std::uint32_t>("size");
    check_chunk_size(size);
    const std::uint64_t start = offset + chunk.end() - chunk.left();
    check_expansion(chunk.left(), size);
    auto content = chunk.left() == 0 ? rest_from(start) : file_range(*file_, start, chunk.left());
    const std::string_view compression = chunk.text("compression");
    if (compression == "bz2") {
      content = expand_bz2(std::move(content));
    } else if (compression == "lz4") {
      content = expand_lz4(std::move(content));
    } else if (compression != "none") {
      throw Error(fmt::format("a chunk has the compression {:?}; only bz2 and lz4 can be read",
                              compression));
    }
    return {std::make_unique<Records>(std::move(content)), size};
  }

  /// False, with nothing kept, unless the index is sound and complete.
  bool read_index(std::uint64_t offset, const Records& header) {
    try {
      for (Records records(rest_from(offset)); records.next();) {
        if (records.op() == Op::connection) declare(records);
        if (records.op() == Op::chunk_info) add_indexed_chunk(records);
      }
      if (places_.size() != header.number<std::uint32_t>("chunk_count")) {
        throw Damaged("the index is incomplete");
      }
      return true;
    } catch (const Damaged&) {
      contents_ = {};
      places_.clear();
      topics_.clear();
      topic_bytes_ = 0;
      return false;
    }
  }

  void add_indexed_chunk(Records& info) {
    const auto offset = info.number<std::uint64_t>("chunk_pos");
    if (!places_.empty() && offset <= places_.back().offset) {
      throw Damaged("the index is out of order");
    }
    Block block{info.time("start_time"), info.time("end_time")};
    const std::string description = info.description();
    for (Fields counts(description); counts.left() > 0;) {
      const std::size_t topic = topic_of(counts.number<std::uint32_t>());
      contents_.topics[topic].count += counts.number<std::uint32_t>();
      block.add_topic(topic);
    }
    contents_.blocks.push_back(std::move(block));
    places_.push_back({offset});
  }

  /// In a bag that was cut off, the first damage is taken for the end of the recording.
  void scan(std::uint64_t begin, std::uint64_t end) {
    if (end < begin) throw Damaged("the index lies inside the header");
    try {
      for (Records records(file_range(*file_, begin, end - begin)); records.next();) {
        if (records.op() != Op::chunk) continue;
        scan_chunk(begin + records.begin());
        if (records.left() == 0) return;  // It was never closed, so it is the last.
      }
    } catch (const Damaged&) {
      if (!contents_.cut_off) throw;
    }
  }

  void scan_chunk(std::uint64_t offset) {
    const Chunk chunk = open_chunk(offset);
    Block& block = contents_.blocks.emplace_back();
    Place& place = places_.emplace_back(Place{offset, 0});
    for (Records& records = *chunk.records; records.next();) {
      if (records.end() > (chunk.size == 0 ? limits::chunk_bytes : chunk.size)) {
        throw Damaged("a chunk holds more than it states");
      }
      if (records.op() == Op::connection) declare(records);
      records.skip_rest();
      if (records.op() != Op::message) continue;
      const std::size_t topic = topic_of(records.number<std::uint32_t>("conn"));
      block.add_message(topic, records.time("time"));
      ++contents_.topics[topic].count;
      place.scanned_size = records.end();
    }
  }

  void declare(Records& connection) {
    const auto id = connection.number<std::uint32_t>("conn");
    if (topics_.contains(id)) return;
    const std::string description = connection.description();
    BagTopic topic{std::string(connection.text("topic")),
                   std::string(ros1::field(description, "type")), "ros1",
                   std::string(ros1::field(description, "message_definition"))};
    topic_bytes_ += topic.name.size() + description.size();
    check_topic_bytes(topic_bytes_);
    topics_[id] = contents_.topics.size();
    contents_.topics.push_back(std::move(topic));
  }

  std::size_t topic_of(std::uint32_t connection) const {
    const auto found = topics_.find(connection);
    if (found != topics_.end()) return found->second;
    throw Damaged(fmt::format("connection {} is used but never declared", connection));
  }

  std::unique_ptr<BagFile> file_;
  Contents contents_;
  std::vector<Place> places_;                    ///< Parallel to the blocks.
  std::map<std::uint32_t, std::size_t> topics_;  ///< By connection.
  std::uint64_t topic_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Container> open_ros1(std::unique_ptr<BagFile> file) {
  return std::make_unique<Ros1Container>(std::move(file));
}

}  // namespace trajudge::io
