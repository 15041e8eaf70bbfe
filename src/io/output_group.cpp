#include "trajudge/io/output_group.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <system_error>
#include <utility>

#include "io/draft.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::io {
namespace {

namespace fs = std::filesystem;

/// A draft without a name survives no kind of death, but it takes a descriptor.
constexpr std::size_t most_unnamed = 64;

OutputGroup*& innermost() {
  // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): each thread has its own.
  thread_local OutputGroup* group = nullptr;
  return group;
}

}  // namespace

OutputGroup::OutputGroup() : outer_(std::exchange(innermost(), this)) {}

OutputGroup::~OutputGroup() {
  innermost() = outer_;
  drafts_.clear();
  for (; !folders_.empty(); folders_.pop_back()) Unfinished::all().remove(folders_.back());
}

void OutputGroup::make_folder(const fs::path& folder) {
  std::error_code unreadable;
  fs::path part;
  for (const fs::path& name : fs::weakly_canonical(fs::absolute(folder), unreadable)) {
    part /= name;
    if (fs::is_directory(part, unreadable)) continue;
    const std::scoped_lock locked(Unfinished::all().lock);
    if (mkdir(part.c_str(), ACCESSPERMS) != 0) fail_to_write(folder);
    Unfinished::all().paths.insert(folders_.emplace_back(part));
  }
}

void OutputGroup::add(std::unique_ptr<Draft> draft) {
  if (std::ranges::count(drafts_, draft->target(), &Draft::target) > 0) {
    throw Error(draft->path().string() + ": two outputs have this name; give each its own");
  }
  if (drafts_.size() >= most_unnamed) draft->settle();
  drafts_.push_back(std::move(draft));
}

void OutputGroup::commit() {
  if (outer_ != nullptr) {
    outer_->folders_.insert(outer_->folders_.end(), folders_.begin(), folders_.end());
    folders_.clear();
    for (auto& draft : std::exchange(drafts_, {})) outer_->add(std::move(draft));
    return;
  }
  const std::scoped_lock locked(Unfinished::all().lock);
  for (const auto& draft : drafts_) draft->settle();
  for (const auto& draft : std::exchange(drafts_, {})) draft->replace_target();
  for (const fs::path& folder : std::exchange(folders_, {})) Unfinished::all().paths.erase(folder);
}

void abandon_outputs() {
  Unfinished& unfinished = Unfinished::all();
  unfinished.lock.lock();
  // What a folder holds sorts after it.
  while (!unfinished.paths.empty()) unfinished.remove(fs::path(*unfinished.paths.rbegin()));
}

}  // namespace trajudge::io
