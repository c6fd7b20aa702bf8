// Numbers, sizes, rates and times as people write them. Each parser throws an InputError at `where`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/core/error.h"
#include "sim/core/units.h"

namespace collsim {

/// A whole number from `least` to `most`. `what` names it in the error, such as "nodes".
std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most, std::string_view what,
                           const Location& where);
/// A finite number above 0, with no unit.
double parse_positive(std::string_view text, std::string_view what, const Location& where);

/// "4096", "1K", "1.5 MiB": a whole number of bytes, at least 1. Units are binary, in any letter case.
Bytes parse_size(std::string_view text, const Location& where);
/// "50GB/s", "400Gb/s", "400 Gbps": above 0. Units are decimal; B is a byte and b a bit.
Bandwidth parse_rate(std::string_view text, const Location& where);
/// "1us", "0.5 ms", "0".
Duration parse_time(std::string_view text, const Location& where);

/// Text that parses back to exactly the same quantity: "1MiB", "50GB/s", "0.7us".
std::string exact_text(Bytes size);
std::string exact_text(Bandwidth rate);
std::string exact_text(Duration time);

/// Text for people to read, to four significant digits: "1.5 MiB", "50 GB/s", "1.234 ms".
std::string readable(Bytes size);
std::string readable(Bandwidth rate);
std::string readable(Duration time);

}  // namespace collsim
