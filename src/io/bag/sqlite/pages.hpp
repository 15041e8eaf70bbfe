#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/bag/bag_file.hpp"

namespace trajudge::io::sqlite {

/// A row of the table `messages`.
struct MessageRow {
  std::int64_t topic_id = 0;
  std::int64_t timestamp = 0;
  std::uint64_t size = 0;      ///< Of the data.
  std::string_view start;      ///< As much of the data as the row's own page holds.
  std::uint64_t overflow = 0;  ///< The page with the next part.
};

/// Finds messages in a database's pages, by https://sqlite.org/fileformat.html. SQLite reaches a
/// row only through pages that were written after it, so alone it can lose all of a cut-off file.
class Pages {
 public:
  /// Throws Damaged unless the file has a whole header.
  explicit Pages(BagFile& file);

  /// How many whole pages the file has. Their numbers begin at 1.
  std::uint64_t count() const { return file_.size() / page_size_; }

  /// Whether the file is shorter than its header says.
  bool some_are_missing() const { return count() < stated_count_; }

  /// None unless the page is a leaf with rows of that shape. Valid until the next call.
  const std::vector<MessageRow>& message_rows(std::uint64_t page);

  /// Appends the row's data to `out`. Throws Damaged if it is not all there.
  void append_data(const MessageRow& row, std::string& out);

 private:
  void read_page(std::uint64_t page, std::string& bytes);
  void add_row(std::string_view cell);

  BagFile& file_;
  std::uint64_t page_size_ = 0;
  std::uint64_t usable_size_ = 0;
  std::uint64_t stated_count_ = 0;
  std::string leaf_;
  std::string overflow_;
  std::vector<MessageRow> rows_;
};

}  // namespace trajudge::io::sqlite
