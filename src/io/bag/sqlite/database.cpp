#include "io/bag/sqlite/database.hpp"

#include <fmt/format.h>

#include "io/bag/byte_source.hpp"
#include "io/bag/limits.hpp"

namespace trajudge::io::sqlite {
namespace {

[[noreturn]] void fail(sqlite3* connection) {
  const int code = sqlite3_errcode(connection);
  if (code == SQLITE_TOOBIG) {
    throw Error(
        fmt::format("a message exceeds the limit of {} MiB", limits::message_bytes / mebibyte));
  }
  if (code == SQLITE_INTERRUPT) throw Damaged("a table has more rows than the file has room for");
  const std::string cause = fmt::format("SQLite says {:?}", sqlite3_errmsg(connection));
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) throw Damaged(cause);
  throw Error("it cannot be read as a bag: " + cause);
}

}  // namespace

bool Rows::next() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) fail(sqlite3_db_handle(statement_.get()));
  return status == SQLITE_ROW;
}

std::int64_t Rows::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

std::string_view Rows::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  if (data == nullptr) return {};
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

Database::Database(BagFile& file) : files_(file) {
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2("bag", &connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
                                     files_.name());
  connection_.reset(connection);
  if (status != SQLITE_OK) fail(connection);
  // Only with this does SQLite open a file that is shorter than its header says.
  sqlite3_db_config(connection, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);
  // A view, a virtual table, a computed column or pages in a loop could make a query run for ever.
  sqlite3_drop_modules(connection, nullptr);
  sqlite3_progress_handler(
      connection, 1000,
      [](void* left) { return static_cast<int>(--*static_cast<std::int64_t*>(left) < 0); },
      &work_left_);
  sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, static_cast<int>(limits::message_bytes));
  // This keeps the index of a write-ahead log in memory, not in a shared file.
  query("PRAGMA locking_mode = EXCLUSIVE").next();
  query("PRAGMA cell_size_check = ON").next();
}

Rows Database::query(const std::string& sql) {
  // A row takes five bytes or more, and far fewer than a hundred steps.
  work_left_ = 1000 + static_cast<std::int64_t>(size() / 50);
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
    fail(connection_.get());
  }
  return Rows(statement);
}

void Database::refuse_computed_columns(std::string_view table) {
  constexpr int hidden = 6;
  for (Rows columns = query(fmt::format("PRAGMA table_xinfo({})", table)); columns.next();) {
    if (columns.integer(hidden) == 0) continue;
    throw Error(fmt::format("it is not a bag: its table {} has a computed column", table));
  }
}

bool Database::has_table(std::string_view name) {
  for (Rows tables = query("SELECT name FROM sqlite_master WHERE type = 'table'"); tables.next();) {
    if (tables.bytes(0) == name) return true;
  }
  return false;
}

}  // namespace trajudge::io::sqlite
