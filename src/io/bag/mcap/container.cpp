#include "io/bag/container.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/bag/mcap/index.hpp"
#include "io/bag/mcap/records.hpp"

namespace trajudge::io {
namespace {

class McapContainer final : public Container {
 public:
  explicit McapContainer(std::unique_ptr<BagFile> file) : file_(std::move(file)) {}

  Contents index() override {
    index_ = mcap::read_index(*file_);
    return std::move(index_.contents);
  }

  void load(std::size_t block, const std::vector<bool>& wanted, LoadedBlock& loaded) override {
    const mcap::Place& place = index_.places[block];
    try {
      if (place.chunk) {
        load_chunk(place, wanted, loaded);
      } else {
        mcap::Records records(*file_, place.offset, place.size);
        load_messages(records, wanted, loaded);
      }
    } catch (const Damaged& damage) {
      throw Damaged(fmt::format("{} (after byte {})", damage.what(), place.offset));
    }
  }

  void close() override { file_->close(); }

 private:
  void load_chunk(const mcap::Place& place, const std::vector<bool>& wanted, LoadedBlock& loaded) {
    check_chunk_size(place.size);
    const mcap::ChunkHeader chunk(*file_, place.offset);
    const bool whole = place.size == chunk.expanded_size;
    if (!whole && !index_.contents.cut_off) throw Damaged("a chunk and its index differ in size");
    mcap::Records records(chunk.open(*file_), place.size, whole && chunk.checksum != 0);
    load_messages(records, wanted, loaded);
    if (!whole) return;
    if (!records.bytes().at_end()) throw Damaged("a chunk holds more than it states");
    if (records.bytes().checksum().value_or(chunk.checksum) != chunk.checksum) {
      throw Damaged("a chunk fails its checksum");
    }
  }

  void load_messages(mcap::Records& records, const std::vector<bool>& wanted,
                     LoadedBlock& loaded) const {
    while (records.next()) {
      if (records.op() != mcap::Op::message) continue;
      const mcap::MessageHeader header = records.message_header();
      const std::size_t topic = index_.channels.topic(header.channel);
      if (!wanted[topic]) continue;
      loaded.announce(topic, header.log_time, records.left());
      records.bytes().append(records.left(), loaded.bytes);
    }
  }

  std::unique_ptr<BagFile> file_;
  mcap::Index index_;
};

}  // namespace

std::unique_ptr<Container> open_mcap(std::unique_ptr<BagFile> file) {
  return std::make_unique<McapContainer>(std::move(file));
}

}  // namespace trajudge::io
