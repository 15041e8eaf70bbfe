#include "trajudge/io/bag.hpp"

#include "io/bag/folder.hpp"
#include "io/bag/recording.hpp"

namespace trajudge::io {

Bag::Bag(const std::filesystem::path& path, Warnings& warnings)
    : recording_(std::make_shared<Recording>(path, warnings)) {}

const std::filesystem::path& Bag::path() const { return recording_->path(); }

const std::vector<BagTopic>& Bag::topics() const { return recording_->topics(); }

bool Bag::cut_off() const { return recording_->cut_off(); }

Stamp Bag::end_time() const { return recording_->end_time(); }

std::unique_ptr<MessageStream> Bag::read(const TopicSet& topics) const {
  return std::move(open_streams(recording_, {topics}).front());
}

std::vector<std::unique_ptr<MessageStream>> Bag::read_together(
    const std::vector<TopicSet>& sets) const {
  return open_streams(recording_, sets);
}

void Bag::remember(const TopicSet& topics) { recording_->remember(topics); }

std::string Bag::locate(const BagMessage& message) const { return recording_->locate(message); }

bool is_bag(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return true;
  // Looking into a pipe would take its first bytes from the reader that they are meant for.
  return std::filesystem::is_regular_file(path, ignored) &&
         (path.filename() == bag_metadata_name || is_container(path));
}

}  // namespace trajudge::io
