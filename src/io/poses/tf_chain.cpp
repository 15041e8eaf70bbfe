#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/bag/decode.hpp"
#include "io/poses/messages.hpp"

namespace trajudge::io {
namespace {

constexpr Stamp sample_period = std::chrono::milliseconds(100);
/// Beyond one for each transform: two stamps far apart must not fill the memory.
constexpr std::int64_t max_extra_samples = 1'000'000;
/// As in tf2.
constexpr std::size_t max_depth = 1000;

struct StampedPose {
  Stamp stamp{};
  std::size_t arrival = 0;
  Pose pose;
};

/// From a frame to its parent.
struct Edge {
  std::string child;
  std::string parent;
  std::string other_parent{};  ///< Set if it has had more than one.
  bool is_static = false;
  std::vector<StampedPose> samples{};  ///< Of T_parent_child.

  Pose at(Stamp stamp) const {
    if (is_static) return samples.back().pose;
    const auto after = std::ranges::lower_bound(samples, stamp, {}, &StampedPose::stamp);
    if (after->stamp == stamp) return after->pose;
    const StampedPose& before = after[-1];
    return interpolate(before.pose, after->pose,
                       to_seconds(stamp - before.stamp) / to_seconds(after->stamp - before.stamp));
  }
};

using Edges = std::vector<const Edge*>;

class TfTree {
 public:
  void add_message(CdrReader& cdr, bool is_static) {
    for (std::size_t left = cdr.length(sizeof(msg::Pose)); left > 0; --left) {
      const msg::Header header = msg::read_header(cdr);
      const std::string_view child = without_slash(cdr.string());
      const std::string_view parent = without_slash(header.frame);
      const Pose pose = pose_of(msg::read_pose(cdr));
      if (!is_static && !first_stamp_) first_stamp_ = header.stamp;
      auto found = edges_.find(child);
      if (found == edges_.end()) {
        found = edges_.emplace(child, Edge{std::string(child), std::string(parent)}).first;
        frames_.emplace(child);
        frames_.emplace(parent);
      }
      Edge& edge = found->second;
      if (edge.parent != parent) edge.other_parent = parent;
      edge.is_static = is_static && (edge.is_static || edge.samples.empty());
      edge.samples.push_back(
          {header.stamp, edge.samples.size(), {pose.translation, normalized(pose.rotation)}});
    }
    cdr.expect_end();
  }

  void sort() {
    for (auto& [child, edge] : edges_) {
      if (edge.is_static) continue;
      std::ranges::sort(edge.samples, {}, [](const StampedPose& sample) {
        return std::pair(sample.stamp, sample.arrival);
      });
    }
  }

  Stamp first_stamp() const { return first_stamp_.value_or(Stamp{}); }

  /// The two frames of "PARENT.CHILD". Their own names may have dots.
  std::pair<std::string_view, std::string_view> split_frames(std::string_view both) const {
    for (std::size_t dot = both.find('.'); dot < both.size(); dot = both.find('.', dot + 1)) {
      const std::string_view parent = without_slash(both.substr(0, dot));
      const std::string_view child = without_slash(both.substr(dot + 1));
      if (frames_.contains(parent) && frames_.contains(child)) return {parent, child};
    }
    throw Error(fmt::format("'{}' is not PARENT.CHILD with two of its frames: {}", both,
                            fmt::join(frames_, ", ")));
  }

  /// The edges from `frame` up to its root.
  Edges ancestry(std::string_view frame) const {
    Edges chain;
    for (auto at = edges_.find(frame); at != edges_.end(); at = edges_.find(at->second.parent)) {
      if (chain.size() == max_depth) {
        throw Error(
            fmt::format("the frames above {} form a loop, or are over {} deep", frame, max_depth));
      }
      chain.push_back(&at->second);
    }
    return chain;
  }

 private:
  std::map<std::string, Edge, std::less<>> edges_;
  std::set<std::string, std::less<>> frames_;
  std::optional<Stamp> first_stamp_;
};

/// The edges from each of two frames up to their nearest common ancestor.
class Chain {
 public:
  Chain(const TfTree& tree, std::string_view parent, std::string_view child)
      : parent_side_(tree.ancestry(parent)), child_side_(tree.ancestry(child)) {
    const auto root = [](const Edges& side, std::string_view frame) {
      return side.empty() ? frame : std::string_view(side.back()->parent);
    };
    if (root(parent_side_, parent) != root(child_side_, child)) {
      throw Error(fmt::format("no transforms connect {} and {}", parent, child));
    }
    while (!parent_side_.empty() && !child_side_.empty() &&
           parent_side_.back() == child_side_.back()) {
      parent_side_.pop_back();
      child_side_.pop_back();
    }
    for (const Edge* edge : parent_side_) include(*edge);
    for (const Edge* edge : child_side_) include(*edge);
  }

  /// The stamps on a grid through `origin` at which every edge is known; 0 if all are static.
  std::vector<Stamp> sample_stamps(Stamp origin) const {
    if (end_ == Stamp::max()) return {Stamp{}};
    const Stamp wait = std::max(begin_ - origin, Stamp{});
    const Stamp first = origin + (wait + sample_period - Stamp(1)) / sample_period * sample_period;
    if (first > end_) throw Error("the transforms of the chain have no time in common");
    if ((end_ - first) / sample_period > max_extra_samples + transforms_) {
      throw Error(fmt::format("the stamps of the chain run from {} to {} s, which is too long",
                              format_seconds(first), format_seconds(end_)));
    }
    std::vector<Stamp> stamps;
    for (Stamp stamp = first; stamp <= end_; stamp += sample_period) stamps.push_back(stamp);
    return stamps;
  }

  Pose at(Stamp stamp) const {
    const auto in_ancestor = [&](const Edges& side) {
      Pose pose;
      for (const Edge* edge : side) pose = edge->at(stamp) * pose;
      return pose;
    };
    return between(in_ancestor(parent_side_), in_ancestor(child_side_));
  }

 private:
  void include(const Edge& edge) {
    if (!edge.other_parent.empty()) {
      throw Error(fmt::format("the frame {} has two parents, {} and {}", edge.child, edge.parent,
                              edge.other_parent));
    }
    if (edge.is_static) return;
    transforms_ += std::ssize(edge.samples);
    begin_ = std::max(begin_, edge.samples.front().stamp);
    end_ = std::min(end_, edge.samples.back().stamp);
  }

  Edges parent_side_;
  Edges child_side_;
  std::int64_t transforms_ = 0;
  Stamp begin_ = Stamp::min();
  Stamp end_ = Stamp::max();
};

TfTree read_tree(const Bag& bag, std::string_view topic, std::string_view static_topic,
                 FunctionRef<void(double)> progress) {
  TopicSet topics = topics_named(bag, topic);
  const auto is_tf = [&](std::size_t index) { return is_tf_type(bag.topics()[index].type); };
  if (topics.empty() || !std::ranges::all_of(topics, is_tf)) {
    throw Error(fmt::format("{}: has no TF topic {}", bag.path().string(), topic));
  }
  const TopicSet statics = topics_named(bag, static_topic);
  if (statics != topics) std::ranges::copy_if(statics, std::back_inserter(topics), is_tf);
  TfTree tree;
  const auto stream = bag.read(topics);
  for (BagMessage message; stream->next(message);) {
    progress(stream->progress());
    const bool is_static = std::ranges::count(statics, message.topic) > 0;
    decode(bag, message, [&](CdrReader& cdr) { tree.add_message(cdr, is_static); });
  }
  tree.sort();
  return tree;
}

}  // namespace

bool is_tf_type(std::string_view type) {
  return type == "tf2_msgs/msg/TFMessage" || type == "tf/msg/tfMessage";
}

PoseSeries read_tf_chain(const Bag& bag, const std::string& id, FunctionRef<void(double)> progress,
                         Warnings& warnings) {
  const std::size_t first_colon = id.find(':');
  const std::size_t second_colon = id.find(':', first_colon + 1);
  const std::string frames = id.substr(first_colon + 1, second_colon - first_colon - 1);
  const TfTree tree = read_tree(
      bag, id.substr(0, first_colon),
      second_colon == std::string::npos ? "/tf_static" : id.substr(second_colon + 1), progress);
  const std::string name = fmt::format("{} {}", bag.path().string(), id);
  PoseCollector collector(name);
  std::string world_frame;
  try {
    const auto [parent, child] = tree.split_frames(frames);
    world_frame = parent;
    const Chain chain(tree, parent, child);
    std::size_t number = 0;
    for (const Stamp stamp : chain.sample_stamps(tree.first_stamp())) {
      collector.add(++number, stamp, message_seconds(stamp), chain.at(stamp));
    }
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", name, error.what()));
  }
  PoseSeries poses = std::move(collector).finish(
      [&](std::size_t number) { return fmt::format("{}, sample {}", name, number); }, warnings);
  poses.world_frame = world_frame;
  return poses;
}

}  // namespace trajudge::io
