#include "sim/routing/signposts.h"

#include <algorithm>

namespace collsim {

Signposts::Signposts(const Backbone& backbone, DeviceId goal, std::size_t& memory)
    : backbone_{backbone}, memory_{memory}, posts_(backbone.island_size(backbone.place(goal).island)) {
  memory_ += posts_.size() * (sizeof(Post) + sizeof(DeviceId));
  for (const Hop& hop : backbone.hops_from(goal)) {
    if (post_at(hop.to).count++ == 0) queue_.push_back(hop.to);
  }
  std::sort(queue_.begin(), queue_.end());
  int first = 0;
  for (const DeviceId neighbour : queue_) {
    Post& post = post_at(neighbour);
    post.hops = 1;
    post.first = first;
    first += post.count;
  }
}

void Signposts::search_until(const Post& wanted) {
  while (wanted.hops == unreached) {
    const DeviceId device = queue_[searched_++];
    const int hops = post_at(device).hops + 1;
    for (const Hop& hop : backbone_.hops_from(device)) {
      Post& post = post_at(hop.to);
      if (post.hops != unreached) continue;
      post.hops = hops;
      queue_.push_back(hop.to);
    }
  }
}

void Signposts::write_post(DeviceId device) {
  Post& post = post_at(device);
  const std::span<const Hop> hops = backbone_.hops_from(device);
  const auto is_closer = [&](const Hop& hop) { return post_at(hop.to).hops == post.hops - 1; };
  const auto first = std::find_if(hops.begin(), hops.end(), is_closer);
  const auto last = std::find_if_not(first, hops.end(), is_closer);
  if (std::none_of(last, hops.end(), is_closer)) {
    post.first = static_cast<int>(first - hops.begin());
    post.count = static_cast<int>(last - first);
    return;
  }
  post.first = static_cast<int>(scattered_.size());
  std::copy_if(first, hops.end(), std::back_inserter(scattered_), is_closer);
  post.count = post.first - static_cast<int>(scattered_.size());
  memory_ += (scattered_.size() - post.first) * sizeof(Hop);
}

}  // namespace collsim
