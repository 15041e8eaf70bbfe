#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/bag/sqlite/file_system.hpp"

namespace trajudge::io::sqlite {

/// The rows that a query finds. Throws Damaged on reaching a page that is broken or missing.
class Rows {
 public:
  explicit Rows(sqlite3_stmt* statement) : statement_(statement, sqlite3_finalize) {}

  bool next();
  std::int64_t integer(int column) const;

  /// Text or a blob, valid until next().
  std::string_view bytes(int column) const;

 private:
  std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement_;
};

/// A read-only connection that also opens a file that was cut off.
class Database {
 public:
  explicit Database(BagFile& file);

  Rows query(const std::string& sql);
  bool has_table(std::string_view name);
  void refuse_computed_columns(std::string_view table);

  /// Whether a write-ahead log may hold pages that the file itself lacks.
  bool has_log() const { return files_.log() != nullptr && files_.log()->size() > 0; }

  /// In bytes, with the log.
  std::uint64_t size() const {
    return files_.database().size() + (has_log() ? files_.log()->size() : 0);
  }

 private:
  ReadOnlyFileSystem files_;
  std::int64_t work_left_ = 0;  ///< Of the last query, in thousands of SQLite's steps.
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> connection_{nullptr, sqlite3_close};
};

}  // namespace trajudge::io::sqlite
