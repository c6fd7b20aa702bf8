// Distances and next hops within a backbone.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/routing/backbone.h"

namespace collsim {

/// The way from anywhere on an island to one of its devices, or to any twin of that device: twins are reached through
/// the same neighbours. It is a breadth-first search from those neighbours, which goes only as far as it is asked to.
class Signposts {
 public:
  /// Adds the bytes that it takes to `memory`, now and as it grows.
  Signposts(const Backbone& backbone, DeviceId goal, std::size_t& memory);

  /// `from` is on the island, and is not the goal.
  int hops(DeviceId from) {
    const Post& post = post_at(from);
    if (post.hops == unreached) search_until(post);
    return post.hops;
  }

  /// The first hops of the shortest paths, in the order listed, from a device on such a path from one whose `hops` are
  /// known. They last until the next call.
  std::span<const Hop> next_hops(DeviceId from, DeviceId goal) {
    const Post& post = post_at(from);
    if (post.hops == 1) return backbone_.hops_into(goal).subspan(post.first, post.count);
    if (post.count == 0) write_post(from);
    if (post.count < 0) return std::span{scattered_}.subspan(post.first, -post.count);
    return backbone_.hops_from(from).subspan(post.first, post.count);
  }

 private:
  static constexpr int unreached = 0;

  /// The next hops are a run of the goal's own list if it is one hop away. Otherwise they are a run of the device's
  /// list where they lie side by side, as in a fat tree, and else of `scattered_`, with the count negated.
  struct Post {
    int hops = unreached;
    int first = 0;
    int count = 0;
  };

  Post& post_at(DeviceId device) { return posts_[backbone_.place(device).index]; }
  void search_until(const Post& wanted);
  void write_post(DeviceId device);

  const Backbone& backbone_;
  std::size_t& memory_;
  std::vector<Post> posts_;
  std::vector<DeviceId> queue_;
  std::size_t searched_ = 0;
  std::vector<Hop> scattered_;
};

/// The signposts of one backbone, each made when first needed.
class BackboneMap {
 public:
  BackboneMap(std::shared_ptr<const Backbone> backbone, std::size_t& memory)
      : backbone_{std::move(backbone)}, memory_{memory}, signposts_(backbone_->twin_class_count()) {}

  const Backbone& backbone() const { return *backbone_; }
  Signposts& toward(DeviceId goal) {
    std::unique_ptr<Signposts>& signposts = signposts_[backbone_->place(goal).twins];
    if (!signposts) signposts = std::make_unique<Signposts>(*backbone_, goal, memory_);
    return *signposts;
  }

 private:
  std::shared_ptr<const Backbone> backbone_;
  std::size_t& memory_;
  std::vector<std::unique_ptr<Signposts>> signposts_;
};

}  // namespace collsim
