#pragma once

#include <filesystem>
#include <memory>

#include "trajudge/base/warnings.hpp"
#include "trajudge/io/cycle_log.hpp"
#include "trajudge/io/json_writer.hpp"
#include "trajudge/io/output_file.hpp"

namespace trajudge::io {

/// Opens JSON Lines with one cycle a line, as docs/formats/jsonl.md describes them.
/// `warnings` must outlive the log.
std::unique_ptr<CycleLog> open_jsonl_cycle_log(const std::filesystem::path& path,
                                               const CycleLogOptions& options, Warnings& warnings);

/// Writes cycles that read back exactly, but for infinities, which come back as NaN.
class JsonlCycleWriter {
 public:
  explicit JsonlCycleWriter(const std::filesystem::path& path) : file_(path) {}

  void write(const replay::Cycle& cycle);

  /// Makes the file appear.
  void commit() { file_.commit(); }

 private:
  OutputFile file_;
  JsonWriter json_;
  std::shared_ptr<const Centerline> centerline_;  ///< The last one written.
  std::shared_ptr<const Road> road_;              ///< Likewise.
};

}  // namespace trajudge::io
