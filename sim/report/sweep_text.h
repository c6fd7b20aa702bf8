// The records of a sweep, for people to read. Only this layer's sources include this.
#pragma once

#include <span>
#include <string>

#include "sim/report/records.h"
#include "sim/report/wishes.h"

namespace collsim {

inline bool has_failed(const Json& record) { return !record.at("error").is_null(); }

/// What a record is the time of: "all-reduce of 1 GiB", or a job's name.
std::string subject_of(const Json& record);

/// "days at most 30 and mfu at least 40%"; empty if there are none.
std::string targets_of(const Wishes& wishes);

std::string sweep_text(const Json& records, std::size_t designs, const Wishes& wishes,
                       std::span<const std::string> notes);

}  // namespace collsim
