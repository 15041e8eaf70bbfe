#include "io/bag/container.hpp"

#include <fmt/format.h>

#include <map>
#include <optional>
#include <utility>

#include "io/bag/byte_source.hpp"
#include "io/bag/sqlite/database.hpp"

namespace trajudge::io {
namespace {

/// rosbag2's sqlite3 storage. It uses only the columns that every schema version has, and not the
/// index of times, which a cut-off file may have lost.
class SqliteContainer final : public Container {
 public:
  explicit SqliteContainer(std::unique_ptr<BagFile> file) : file_(std::move(file)) {}

  Contents index() override {
    if (file_->size() < sqlite::header_bytes) return {.cut_off = true};
    Contents contents;
    try {
      contents.cut_off = database().lacks_pages();
      read_topics(contents);
      read_definitions(contents);
      scan_messages(contents);
    } catch (const Damaged&) {
      if (contents.cut_off) return contents;
      contents.cut_off = true;
      keep_readable_messages(contents);
    }
    return contents;
  }

  void load(std::size_t block, const std::vector<bool>& wanted, LoadedBlock& loaded) override {
    std::vector<std::int64_t> ids;
    for (const auto& [id, topic] : topics_) {
      if (wanted[topic]) ids.push_back(id);
    }
    sqlite::Rows rows = database().query(
        fmt::format("SELECT topic_id, timestamp, data FROM messages NOT INDEXED "
                    "WHERE rowid BETWEEN {} AND {} AND topic_id IN ({}) ORDER BY rowid",
                    rows_[block].first, rows_[block].last, fmt::join(ids, ",")));
    while (rows.next()) {
      const std::string_view data = rows.bytes(2);
      loaded.announce(topic_of(rows.integer(0)), checked_log_time(rows.integer(1)), data.size());
      loaded.bytes += data;
    }
  }

  void close() override {
    database_.reset();
    file_->close();
  }

 private:
  struct RowRange {
    std::int64_t first;
    std::int64_t last;
  };

  sqlite::Database& database() { return database_ ? *database_ : database_.emplace(*file_); }

  std::size_t topic_of(std::int64_t id) const {
    const auto found = topics_.find(id);
    if (found == topics_.end()) throw Damaged("a message belongs to no topic");
    return found->second;
  }

  void read_topics(Contents& contents) {
    sqlite::Rows rows = database().query("SELECT id, name, type, serialization_format FROM topics");
    while (rows.next()) {
      topics_[rows.integer(0)] = contents.topics.size();
      contents.topics.push_back({.name = std::string(rows.bytes(1)),
                                 .type = std::string(rows.bytes(2)),
                                 .encoding = std::string(rows.bytes(3))});
    }
  }

  /// Schema version 4 brought them.
  void read_definitions(Contents& contents) {
    try {
      if (!database().has_table("message_definitions")) return;
      sqlite::Rows rows = database().query(
          "SELECT topic_type, encoded_message_definition FROM message_definitions "
          "WHERE encoding = 'ros2msg'");
      while (rows.next()) {
        for (BagTopic& topic : contents.topics) {
          if (topic.type == rows.bytes(0)) topic.definition = rows.bytes(1);
        }
      }
    } catch (const Damaged&) {
      // Those of topics that began late may lie beyond the cut.
      if (!contents.cut_off) throw;
    }
  }

  /// In a cut-off file it also reads the data, so that it stops at the first incomplete message.
  void scan_messages(Contents& contents) {
    sqlite::Rows rows = database().query(
        fmt::format("SELECT rowid, topic_id, timestamp, length(data){} FROM messages NOT INDEXED "
                    "ORDER BY rowid",
                    contents.cut_off ? ", data" : ""));
    std::uint64_t block_bytes = Block::usual_bytes;
    while (rows.next()) {
      const std::int64_t row = rows.integer(0);
      if (!rows_.empty() && row <= rows_.back().last) throw Damaged("its rows are out of order");
      const std::size_t topic = topic_of(rows.integer(1));
      const Stamp log_time = checked_log_time(rows.integer(2));
      if (block_bytes >= Block::usual_bytes) {
        block_bytes = 0;
        contents.blocks.emplace_back();
        rows_.push_back({row, row});
      }
      block_bytes += sizeof(LoadedBlock::Entry) + static_cast<std::uint64_t>(rows.integer(3));
      rows_.back().last = row;
      contents.blocks.back().add_message(topic, log_time);
      ++contents.topics[topic].count;
    }
  }

  /// A recorder that dies while it writes leaves a file of full length whose last pages disagree.
  void keep_readable_messages(Contents& contents) {
    rows_.clear();
    contents.blocks.clear();
    for (BagTopic& topic : contents.topics) topic.count = 0;
    try {
      scan_messages(contents);
    } catch (const Damaged&) {
      if (contents.blocks.empty()) throw;
    }
  }

  std::unique_ptr<BagFile> file_;
  std::optional<sqlite::Database> database_;
  std::map<std::int64_t, std::size_t> topics_;  ///< By their id in the database.
  std::vector<RowRange> rows_;                  ///< Parallel to the blocks.
};

}  // namespace

std::unique_ptr<Container> open_sqlite(std::unique_ptr<BagFile> file) {
  return std::make_unique<SqliteContainer>(std::move(file));
}

}  // namespace trajudge::io
