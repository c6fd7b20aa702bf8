// Records as JSON and as CSV. It brings in a heavy header, so no header outside this layer includes it.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "sim/core/units.h"

namespace collsim {

using Json = nlohmann::ordered_json;

/// In the units that keys name: bytes, `_GBps` and `_us`.
Json json_of(Bytes size);
inline Json json_of(Bandwidth rate) { return in_gigabytes_per_second(rate); }
inline Json json_of(Duration time) { return in_microseconds(time); }

/// One object: the schema's number, then the members of `body`.
std::string json_document(const Json& body);

/// A header and a row for each of `records`, an array of at least one flat object, all with the same keys.
/// A list of words is one cell, with spaces between.
std::string csv_document(const Json& records);

}  // namespace collsim
