#include "io/bag/container.hpp"

#include <fmt/format.h>

#include <map>
#include <optional>
#include <utility>

#include "io/bag/byte_source.hpp"
#include "io/bag/limits.hpp"
#include "io/bag/sqlite/database.hpp"
#include "io/bag/sqlite/pages.hpp"

namespace trajudge::io {
namespace {

/// rosbag2's sqlite3 storage. It uses only the columns that every schema version has, and
/// reads a file that is cut off or damaged page by page.
class SqliteContainer final : public Container {
 public:
  explicit SqliteContainer(std::unique_ptr<BagFile> file) : file_(std::move(file)) {}

  Contents index() override {
    Contents contents;
    contents.cut_off = sqlite::Pages(*file_).some_are_missing() && !database().has_log();
    try {
      for (const char* table : {"topics", "message_definitions", "messages"}) {
        database().refuse_computed_columns(table);
      }
      read_topics(contents);
      read_definitions(contents);
      if (!contents.cut_off) scan_table(contents);
    } catch (const Damaged&) {
      // A recorder that dies while it writes leaves a file of full length whose pages disagree.
      if (contents.topics.empty() && !contents.cut_off) throw;
      contents.cut_off = true;
    }
    if (contents.cut_off) scan_pages(contents);
    return contents;
  }

  void load(std::size_t block, const std::vector<bool>& wanted, LoadedBlock& loaded) override {
    if (pages_) {
      load_from_pages(ranges_[block], wanted, loaded);
    } else {
      load_from_table(ranges_[block], wanted, loaded);
    }
  }

  void close() override {
    database_.reset();
    file_->close();
  }

 private:
  /// The row ids of a block, or the numbers of its pages.
  struct Range {
    std::int64_t first;
    std::int64_t last;
    std::uint64_t bytes = 0;
    std::size_t messages = 0;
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
      topic_bytes_ +=
          sizeof(BagTopic) + rows.bytes(1).size() + rows.bytes(2).size() + rows.bytes(3).size();
      check_topic_bytes(topic_bytes_);
      topics_[rows.integer(0)] = contents.topics.size();
      contents.topics.push_back({.name = std::string(rows.bytes(1)),
                                 .type = std::string(rows.bytes(2)),
                                 .encoding = std::string(rows.bytes(3))});
    }
  }

  /// Schema version 4 brought them.
  void read_definitions(Contents& contents) {
    if (!database().has_table("message_definitions")) return;
    sqlite::Rows rows = database().query(
        "SELECT topic_type, encoded_message_definition FROM message_definitions "
        "WHERE encoding = 'ros2msg'");
    std::multimap<std::string_view, BagTopic*> undefined;
    for (BagTopic& topic : contents.topics) undefined.emplace(topic.type, &topic);
    while (rows.next()) {
      while (const auto found = undefined.extract(rows.bytes(0))) {
        check_topic_bytes(topic_bytes_ += rows.bytes(1).size());
        found.mapped()->definition = rows.bytes(1);
      }
    }
  }

  /// `place` is the message's row id or page.
  void add_message(std::int64_t place, const sqlite::MessageRow& row, Contents& contents) {
    const std::size_t topic = topic_of(row.topic_id);
    const Stamp log_time = checked_log_time(row.timestamp);
    if (ranges_.empty() ||
        (ranges_.back().bytes >= Block::usual_bytes && ranges_.back().last != place)) {
      contents.blocks.emplace_back();
      ranges_.push_back({place, place});
    }
    ranges_.back().last = place;
    ranges_.back().bytes += sizeof(LoadedBlock::Entry) + row.size;
    ++ranges_.back().messages;
    contents.blocks.back().add_message(topic, log_time);
    ++contents.topics[topic].count;
  }

  void scan_table(Contents& contents) {
    sqlite::Rows rows = database().query(
        "SELECT rowid, topic_id, timestamp, length(data) FROM messages NOT INDEXED ORDER BY rowid");
    std::uint64_t total = 0;
    while (rows.next()) {
      const std::int64_t id = rows.integer(0);
      if (!ranges_.empty() && id <= ranges_.back().last) throw Damaged("rows are out of order");
      const sqlite::MessageRow row{rows.integer(1), rows.integer(2),
                                   static_cast<std::uint64_t>(rows.integer(3))};
      total += row.size;
      if (total > database().size()) throw Damaged("its messages are longer than the file");
      // Deleting a topic leaves its messages behind, and rosbag2 passes over them.
      if (topics_.contains(row.topic_id)) add_message(id, row, contents);
    }
  }

  /// Starts afresh, and ends at the first message that is not whole.
  void scan_pages(Contents& contents) {
    ranges_.clear();
    contents.blocks.clear();
    for (BagTopic& topic : contents.topics) topic.count = 0;
    sqlite::Pages& pages = pages_.emplace(*file_);
    std::uint64_t total = 0;
    std::string data;
    try {
      for (std::uint64_t page = 2; page <= pages.count(); ++page) {
        for (const sqlite::MessageRow& row : pages.message_rows(page)) {
          total += row.size;
          if (total > file_->size() || row.size > limits::message_bytes) return;
          data.clear();
          pages.append_data(row, data);
          add_message(static_cast<std::int64_t>(page), row, contents);
        }
      }
    } catch (const Damaged&) {
      return;
    }
  }

  void load_from_pages(const Range& range, const std::vector<bool>& wanted, LoadedBlock& loaded) {
    std::size_t left = range.messages;
    for (auto page = static_cast<std::uint64_t>(range.first); left > 0; ++page) {
      for (const sqlite::MessageRow& row : pages_->message_rows(page)) {
        if (left == 0) return;
        --left;
        const std::size_t topic = topic_of(row.topic_id);
        if (!wanted[topic]) continue;
        loaded.announce(topic, Stamp(row.timestamp), row.size);
        pages_->append_data(row, loaded.bytes);
      }
    }
  }

  void load_from_table(const Range& range, const std::vector<bool>& wanted, LoadedBlock& loaded) {
    std::vector<std::int64_t> ids;
    for (const auto& [id, topic] : topics_) {
      if (wanted[topic]) ids.push_back(id);
    }
    sqlite::Rows rows = database().query(
        fmt::format("SELECT topic_id, timestamp, data FROM messages NOT INDEXED "
                    "WHERE rowid BETWEEN {} AND {} AND topic_id IN ({}) ORDER BY rowid",
                    range.first, range.last, fmt::join(ids, ",")));
    while (rows.next()) {
      const std::string_view data = rows.bytes(2);
      loaded.announce(topic_of(rows.integer(0)), checked_log_time(rows.integer(1)), data.size());
      loaded.bytes += data;
    }
  }

  std::unique_ptr<BagFile> file_;
  std::optional<sqlite::Database> database_;
  std::optional<sqlite::Pages> pages_;          ///< Set if the messages are read page by page.
  std::map<std::int64_t, std::size_t> topics_;  ///< By their id in the database.
  std::vector<Range> ranges_;                   ///< Parallel to the blocks.
  std::uint64_t topic_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Container> open_sqlite(std::unique_ptr<BagFile> file) {
  return std::make_unique<SqliteContainer>(std::move(file));
}

}  // namespace trajudge::io
