#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/base/warnings.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge::io {

struct BagTopic {
  std::string name;
  std::string type;        ///< Such as "nav_msgs/msg/Odometry".
  std::string encoding;    ///< Of its messages, such as "cdr" or "ros1".
  std::string definition;  ///< The text of its .msg files; empty if the bag has none.
  std::uint64_t count = 0;
};

struct BagMessage {
  std::size_t topic = 0;  ///< An index into Bag::topics().
  Stamp log_time{};
  std::string_view data;  ///< Valid until its stream gives another message.
};

/// Indices into Bag::topics().
using TopicSet = std::vector<std::size_t>;

/// The messages of some topics by log time, and in the order of recording where times are equal.
class MessageStream {
 public:
  virtual ~MessageStream() = default;

  /// Gives the next message if it was recorded no later than `until`. Otherwise it returns false,
  /// and `message` stays as it was. Throws Error if the bag is damaged.
  virtual bool next_until(Stamp until, BagMessage& message) = 0;

  bool next(BagMessage& message) { return next_until(Stamp::max(), message); }

  /// The share of the messages that have been given, from 0 to 1.
  virtual double progress() const = 0;
};

class Recording;

/// A recording in any container: one file, or a folder with the files of a split recording.
/// A bag and its streams belong to one thread at a time. Streams may outlive the bag.
class Bag {
 public:
  /// Throws Error unless `path` is a bag. One that was cut off gives a warning.
  Bag(const std::filesystem::path& path, Warnings& warnings);

  const std::filesystem::path& path() const;
  const std::vector<BagTopic>& topics() const;

  /// Whether the recording ends before its recorder closed it.
  bool cut_off() const;

  /// The log time of the last message; 0 without any.
  Stamp end_time() const;

  std::unique_ptr<MessageStream> read(const TopicSet& topics) const;

  /// One stream for each set. As long as they advance side by side, they share what is read and
  /// decompressed.
  std::vector<std::unique_ptr<MessageStream>> read_together(
      const std::vector<TopicSet>& sets) const;

  /// From now on, where these topics are a small part of what is read, their messages stay in
  /// memory, up to 128 MiB. Another pass over some of them then reads and decompresses nothing.
  void remember(const TopicSet& topics);

  /// "PATH: TOPIC at TIME s", to begin a warning or refusal.
  std::string locate(const BagMessage& message) const;

 private:
  std::shared_ptr<Recording> recording_;
};

/// Whether `path` is for Bag to open: a folder, its metadata.yaml, or a file that begins as a bag.
bool is_bag(const std::filesystem::path& path);

}  // namespace trajudge::io
