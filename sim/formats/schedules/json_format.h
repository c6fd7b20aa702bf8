// Our own format, which docs/schedules.md describes.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/names.h"
#include "sim/schedule/listing.h"
#include "sim/schedule/stored.h"
#include "sim/topology/topology.h"

namespace collsim {

inline constexpr std::string_view json_format_name = "collsim-schedule";

inline constexpr auto action_names = std::to_array<Named<Action>>({{"copy", Action::copy}, {"reduce", Action::reduce}});

/// Slots of one buffer, as in "0-3, 8" or "scratch 2". With no word, the buffer is the output.
struct SlotList {
  Buffer buffer = Buffer::output;
  std::vector<IndexRange> ranges;
};

SlotList parse_slots(std::string_view text, const Location& where);
std::string slots_text(const SlotList& slots);

StoredSchedule import_json(const std::string& text, const std::string& path, const Topology& topology);

}  // namespace collsim
