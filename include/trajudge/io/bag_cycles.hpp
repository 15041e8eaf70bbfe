#pragma once

#include <filesystem>
#include <memory>

#include "trajudge/base/warnings.hpp"
#include "trajudge/io/cycle_log.hpp"
#include "trajudge/io/route.hpp"

namespace trajudge::io {

/// Opens a bag with Autoware's candidates, as docs/formats/bags.md describes it.
/// `warnings` must outlive the log.
std::unique_ptr<CycleLog> open_bag_cycle_log(const std::filesystem::path& path,
                                             const CycleLogOptions& options, Warnings& warnings);

/// Writes cycles as an MCAP bag of what Autoware's selector receives. Every failure throws Error.
class BagCycleWriter {
 public:
  explicit BagCycleWriter(const std::filesystem::path& path);
  BagCycleWriter(const BagCycleWriter&) = delete;
  BagCycleWriter& operator=(const BagCycleWriter&) = delete;
  ~BagCycleWriter();

  /// Odometry, candidates and a report of each known risk, all logged at the cycle's stamp.
  /// A bag has no place for the centerline: see write_route.
  void write(const replay::Cycle& cycle);

  /// The route that holds from `stamp` on.
  void write_route(Stamp stamp, const Route& route);

  /// Makes the file appear.
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace trajudge::io
