#include "io/bag/sqlite/file_system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <new>

#include "trajudge/base/error.hpp"

namespace trajudge::io::sqlite {
namespace {

struct OpenFile : sqlite3_file {
  BagFile* file;  ///< Null for a write-ahead log that does not exist.
};

BagFile* file_of(sqlite3_file* handle) { return static_cast<OpenFile*>(handle)->file; }

const ReadOnlyFileSystem& owner_of(sqlite3_vfs* vfs) {
  return *static_cast<const ReadOnlyFileSystem*>(vfs->pAppData);
}

int read_file(sqlite3_file* handle, void* out, int count, sqlite3_int64 offset) {
  try {
    BagFile* file = file_of(handle);
    const std::span bytes(static_cast<char*>(out), static_cast<std::size_t>(count));
    const bool whole =
        file != nullptr && file->read(static_cast<std::uint64_t>(offset), bytes) == bytes.size();
    return whole ? SQLITE_OK : SQLITE_CORRUPT;
  } catch (const std::exception&) {
    return SQLITE_IOERR_READ;
  }
}

int file_size(sqlite3_file* handle, sqlite3_int64* size) {
  const BagFile* file = file_of(handle);
  *size = file == nullptr ? 0 : static_cast<sqlite3_int64>(file->size());
  return SQLITE_OK;
}

/// A method that does nothing but answer.
template <int Answer, class... Arguments>
int always(Arguments...) {
  return Answer;
}

constexpr sqlite3_io_methods file_methods{
    .iVersion = 1,
    .xClose = always<SQLITE_OK>,
    .xRead = read_file,
    .xWrite = always<SQLITE_READONLY>,
    .xTruncate = always<SQLITE_READONLY>,
    .xSync = always<SQLITE_OK>,
    .xFileSize = file_size,
    .xLock = always<SQLITE_OK>,
    .xUnlock = always<SQLITE_OK>,
    .xCheckReservedLock = always<SQLITE_IOERR_CHECKRESERVEDLOCK>,
    .xFileControl = always<SQLITE_NOTFOUND>,
    .xSectorSize = always<0>,
    .xDeviceCharacteristics = always<0>};

int open_file(sqlite3_vfs* vfs, const char*, sqlite3_file* handle, int flags, int* granted) {
  handle->pMethods = nullptr;
  if ((flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)) == 0) return SQLITE_CANTOPEN;
  const ReadOnlyFileSystem& files = owner_of(vfs);
  new (handle)
      OpenFile{{&file_methods}, (flags & SQLITE_OPEN_WAL) != 0 ? files.log() : &files.database()};
  if (granted != nullptr) *granted = SQLITE_OPEN_READONLY;
  return SQLITE_OK;
}

int file_exists(sqlite3_vfs* vfs, const char* name, int, int* exists) {
  *exists = std::string_view(name).ends_with("-wal") && owner_of(vfs).log() != nullptr ? 1 : 0;
  return SQLITE_OK;
}

int full_name(sqlite3_vfs*, const char* name, int size, char* out) {
  sqlite3_snprintf(size, out, "%s", name);
  return SQLITE_OK;
}

}  // namespace

ReadOnlyFileSystem::ReadOnlyFileSystem(BagFile& database)
    : database_(database), name_(fmt::format("trajudge-{}", fmt::ptr(this))) {
  std::error_code ignored;
  const std::filesystem::path log =
      std::filesystem::canonical(database.path(), ignored).string() + "-wal";
  if (!database.path().empty() && std::filesystem::is_regular_file(log, ignored)) {
    log_ = std::make_unique<BagFile>(log);
  }
  const sqlite3_vfs* usual = sqlite3_vfs_find(nullptr);
  if (usual == nullptr) throw Error("SQLite cannot start");
  vfs_ = *usual;  // for its clock and random numbers
  vfs_.szOsFile = sizeof(OpenFile);
  vfs_.zName = name();
  vfs_.pAppData = this;
  vfs_.xOpen = open_file;
  vfs_.xDelete = always<SQLITE_OK>;
  vfs_.xAccess = file_exists;
  vfs_.xFullPathname = full_name;
  sqlite3_vfs_register(&vfs_, 0);
}

ReadOnlyFileSystem::~ReadOnlyFileSystem() { sqlite3_vfs_unregister(&vfs_); }

}  // namespace trajudge::io::sqlite
