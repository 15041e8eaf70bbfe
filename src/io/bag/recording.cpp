#include "io/bag/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/bag/byte_source.hpp"
#include "io/bag/folder.hpp"

namespace trajudge::io {
namespace {

/// Runs `work` and sees that its errors begin with the file's name.
template <class Work>
auto in_file(const std::filesystem::path& file, const Work& work) {
  try {
    return work();
  } catch (const Damaged& damage) {
    throw Error(fmt::format(
        "{}: the file is damaged: {}; copy it again, or save what is left with `mcap recover`, "
        "`rosbag reindex` or sqlite3's .recover",
        file.string(), damage.what()));
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(file.string() + ":")) throw;
    throw Error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

/// "nav_msgs/Odometry" is how ROS 1, and some writers of ROS 2 bags, spell "nav_msgs/msg/Odometry".
std::string full_type_name(std::string type) {
  if (std::ranges::count(type, '/') == 1) type.insert(type.find('/'), "/msg");
  return type;
}

}  // namespace

Recording::Recording(std::filesystem::path path, Warnings& warnings) : path_(std::move(path)) {
  const BagFiles files = find_bag_files(path_, warnings);
  for (const std::filesystem::path& file : files.paths) add_part(file, warnings);
  cut_off_ = cut_off_ || files.cut_off;
}

void Recording::add_part(const std::filesystem::path& file, Warnings& warnings) {
  parts_.push_back({file, in_file(file, [&] { return open_container(file); })});
  Part& part = parts_.back();
  keep_open(parts_.size() - 1);
  Contents contents = in_file(file, [&] { return part.container->index(); });

  for (BagTopic& topic : contents.topics) {
    topic.type = full_type_name(topic.type);
    const auto [known, is_new] =
        topic_indices_.try_emplace({topic.name, topic.type, topic.encoding}, topics_.size());
    part.topics.push_back(known->second);
    if (is_new) {
      topics_.push_back(std::move(topic));
    } else {
      topics_[known->second].count += topic.count;
    }
  }

  std::optional<Stamp> last_time;
  for (std::size_t index = 0; index < contents.blocks.size(); ++index) {
    Block& block = contents.blocks[index];
    if (block.first_time == Stamp::max()) continue;  // It holds no message.
    last_time = std::max(last_time.value_or(Stamp::min()), block.last_time);
    blocks_.push_back({std::move(block), parts_.size() - 1, index});
  }
  if (last_time) end_time_ = std::max(end_time_, *last_time);

  cut_off_ = contents.cut_off;
  if (!cut_off_) return;
  warnings.add(fmt::format("{}: the recording is cut off or damaged; {}", file.string(),
                           last_time ? fmt::format("its complete messages, up to {} s, are read",
                                                   format_seconds(*last_time))
                                     : "this file has no complete message"));
}

void Recording::keep_open(std::size_t part) {
  constexpr std::size_t most_open_files = 4;
  if (std::ranges::count(open_parts_, part) > 0) return;
  open_parts_.push_back(part);
  if (open_parts_.size() <= most_open_files) return;
  parts_[open_parts_.front()].container->close();
  open_parts_.pop_front();
}

std::vector<std::size_t> Recording::blocks_with(const std::vector<bool>& wanted) const {
  std::vector<std::size_t> found;
  if (std::ranges::count(wanted, true) == 0) return found;
  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    const std::vector<bool>& holds = blocks_[index].block.topics;
    const std::vector<std::size_t>& topics = parts_[blocks_[index].part].topics;
    bool needed = holds.empty();
    for (std::size_t topic = 0; topic < holds.size() && !needed; ++topic) {
      needed = holds[topic] && wanted[topics[topic]];
    }
    if (needed) found.push_back(index);
  }
  std::ranges::sort(found, {},
                    [&](std::size_t block) { return std::pair(first_time(block), block); });
  return found;
}

void Recording::load(std::size_t block, const std::vector<bool>& wanted, LoadedBlock& loaded) {
  if (memory_.recall(block, wanted, loaded)) return;
  const PartBlock& place = blocks_[block];
  const Part& part = parts_[place.part];
  std::vector<bool> wanted_in_part;
  wanted_in_part.reserve(part.topics.size());
  for (const std::size_t topic : part.topics) wanted_in_part.push_back(wanted[topic]);

  keep_open(place.part);
  loaded.entries.clear();
  loaded.bytes.clear();
  in_file(part.path, [&] { part.container->load(place.index, wanted_in_part, loaded); });
  for (LoadedBlock::Entry& entry : loaded.entries) entry.topic = part.topics[entry.topic];
  memory_.offer(block, wanted, loaded);
}

std::string Recording::locate(const BagMessage& message) const {
  return fmt::format("{}: {} at {} s", path_.string(), topics_[message.topic].name,
                     format_seconds(message.log_time));
}

}  // namespace trajudge::io
