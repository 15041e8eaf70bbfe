#pragma once

#include <sqlite3.h>

#include <memory>
#include <string>

#include "io/bag/bag_file.hpp"

namespace trajudge::io::sqlite {

/// All that SQLite gets to see: one database and its write-ahead log, both read-only.
///
/// SQLite's own file system either leaves files beside the input or ignores the log, which holds
/// the last messages of a recorder that was killed. It also fills a cut-off page with zeros.
class ReadOnlyFileSystem {
 public:
  explicit ReadOnlyFileSystem(BagFile& database);
  ReadOnlyFileSystem(const ReadOnlyFileSystem&) = delete;
  ReadOnlyFileSystem& operator=(const ReadOnlyFileSystem&) = delete;
  ~ReadOnlyFileSystem();

  /// For sqlite3_open_v2.
  const char* name() const { return name_.c_str(); }

  BagFile& database() const { return database_; }

  /// Null if there is no write-ahead log.
  BagFile* log() const { return log_.get(); }

 private:
  BagFile& database_;
  std::unique_ptr<BagFile> log_;
  std::string name_;
  sqlite3_vfs vfs_{};
};

}  // namespace trajudge::io::sqlite
