#include "sim/core/quantity_text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include "sim/core/names.h"

namespace collsim {
namespace {

constexpr Bytes largest_size{0x1p50};
constexpr Bandwidth slowest_rate{1};
constexpr Bandwidth fastest_rate{1e21};
constexpr Duration longest_time{1e6};

using Unit = Named<double>;

constexpr std::array<Unit, 6> size_units{
    {{"B", 1}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}, {"PiB", 0x1p50}}};
constexpr std::array<Unit, 5> rate_units{{{"B/s", 1}, {"kB/s", 1e3}, {"MB/s", 1e6}, {"GB/s", 1e9}, {"TB/s", 1e12}}};
constexpr std::array<Unit, 4> time_units{{{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}}};

std::string_view trimmed(std::string_view text) {
  const auto range =
      boost::trim_copy_if(boost::make_iterator_range(text), [](char c) { return c == ' ' || c == '\t'; });
  return {range.begin(), range.end()};
}

struct Reading {
  double number = 0;
  std::string_view unit;
};

/// Splits "1.5 MiB" into its number, which must be finite and not negative, and the rest.
Reading read_number(std::string_view text, std::string_view what, std::string_view example, const Location& where) {
  std::string_view digits = trimmed(text);
  if (digits.starts_with('+')) digits.remove_prefix(1);
  double number = 0;
  const auto [rest, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error == std::errc::invalid_argument) {
    throw InputError{where, fmt::format("{} '{}' is not a number; write it like {}", what, text, example)};
  }
  if (error != std::errc{} || !std::isfinite(number)) {
    throw InputError{where, fmt::format("{} '{}' is not a finite number", what, text)};
  }
  if (number < 0) throw InputError{where, fmt::format("{} '{}' is negative", what, text)};
  const std::string_view unit = trimmed({rest, digits.end()});
  if (unit.starts_with(',')) {
    throw InputError{where, fmt::format("{} '{}' has a comma, which may mark decimals or thousands; write it like {}",
                                        what, text, example)};
  }
  return {number, unit};
}

/// Removes a leading K, M, G, T or P from `unit`, and gives its power of `base`.
double take_prefix(std::string_view& unit, double base) {
  constexpr std::string_view prefixes = "KMGTP";
  const std::size_t position = unit.empty() ? std::string_view::npos : prefixes.find(std::toupper(unit.front()));
  if (position == std::string_view::npos) return 1;
  unit.remove_prefix(1);
  return std::pow(base, position + 1);
}

std::optional<double> bytes_in(std::string_view unit) {
  const double scale = take_prefix(unit, 1024);
  const bool known = unit.empty() || same_name(unit, "B") ||
                     (scale > 1 ? same_name(unit, "iB") || same_name(unit, "i") : same_name(unit, "bytes"));
  return known ? std::optional{scale} : std::nullopt;
}

/// Only the case of the B tells bytes from bits, so `gb/s` and `GBPS`, typed all in one case, are not known.
std::optional<double> bytes_per_second_in(std::string_view unit) {
  if (unit == "gb/s" || unit.ends_with("BPS")) return std::nullopt;
  const double scale = take_prefix(unit, 1000);
  if (same_name(unit, "bit/s")) return scale / 8;
  if (!same_name(unit, "b/s") && !same_name(unit, "bps")) return std::nullopt;
  return unit.front() == 'B' ? scale : scale / 8;
}

/// How many of `unit` make a second. Dividing by it rounds correctly, which multiplying by 1e-6 does not.
std::optional<double> per_second(std::string_view unit) {
  if (unit == "µs" || unit == "μs") return 1e6;  // The micro sign, and the Greek letter that looks the same.
  for (const Unit& known : time_units) {
    if (same_name(unit, known.name)) return std::round(1 / known.value);
  }
  return std::nullopt;
}

/// The largest unit in which `value` is at least 1.
const Unit& unit_for(double value, std::span<const Unit> units) {
  const Unit* best = &units.front();
  for (const Unit& unit : units) {
    if (value >= unit.value * (1 - 1e-9)) best = &unit;
  }
  return *best;
}

double number_at_start(std::string_view text) {
  double number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

std::string readable(double value, std::span<const Unit> units) {
  const Unit& unit = unit_for(value, units);
  const double number = value / unit.value;
  return number < 1000 ? fmt::format("{:.4g} {}", number, unit.name) : fmt::format("{:.0f} {}", number, unit.name);
}

}  // namespace

std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most, std::string_view what,
                           const Location& where) {
  const auto [number, rest] = read_number(text, what, "8", where);
  if (!rest.empty() || number != std::floor(number)) {
    throw InputError{where, fmt::format("{} '{}' is not a whole number", what, text)};
  }
  if (number < static_cast<double>(least) || number > static_cast<double>(most) || number > 0x1p53) {
    throw InputError{where, fmt::format("{} is {}; it must be from {} to {}", what, trimmed(text), least, most)};
  }
  return static_cast<std::int64_t>(number);
}

double parse_positive(std::string_view text, std::string_view what, const Location& where) {
  const auto [number, rest] = read_number(text, what, "0.5", where);
  if (!rest.empty()) throw InputError{where, fmt::format("{} '{}' must be a plain number, like 0.5", what, text)};
  if (number == 0) throw InputError{where, fmt::format("{} is 0; it must be above 0", what)};
  return number;
}

Bytes parse_size(std::string_view text, const Location& where) {
  const auto [number, unit] = read_number(text, "size", "4096, 1.5M or 1GiB", where);
  const std::optional<double> scale = bytes_in(unit);
  if (!scale) {
    throw InputError{
        where, fmt::format("size '{}' has an unknown unit; choose one of: B, K, M, G, T (or KB, KiB, ...)", text)};
  }
  // Only a unit can excuse a fraction: 0.1M is about 104858 bytes, but 1.234 may be meant as 1234.
  if (*scale == 1 && number != std::floor(number)) {
    throw InputError{where, fmt::format("size '{}' is not a whole number of bytes", text)};
  }
  const Bytes size{std::round(number * *scale)};
  if (size < 1_B) throw InputError{where, fmt::format("size '{}' is zero; it must be at least 1 byte", text)};
  if (size > largest_size) {
    throw InputError{where, fmt::format("size '{}' is over the limit of {}", text, readable(largest_size))};
  }
  return size;
}

Bandwidth parse_rate(std::string_view text, const Location& where) {
  constexpr std::string_view example = "50GB/s (bytes) or 400Gb/s (bits)";
  const auto [number, unit] = read_number(text, "rate", example, where);
  if (number == 0) throw InputError{where, fmt::format("rate '{}' is zero; it must be above 0", text)};
  if (unit.empty()) throw InputError{where, fmt::format("rate '{}' has no unit; write it like {}", text, example)};
  const std::optional<double> scale = bytes_per_second_in(unit);
  if (!scale) {
    throw InputError{where, fmt::format("rate '{}' has an unknown or ambiguous unit; write it like {}", text, example)};
  }
  const Bandwidth rate{number * *scale};
  if (rate < slowest_rate || rate > fastest_rate) {
    throw InputError{where, fmt::format("rate '{}' is outside the limits of {} to {}", text, readable(slowest_rate),
                                        readable(fastest_rate))};
  }
  return rate;
}

Duration parse_time(std::string_view text, const Location& where) {
  const auto [number, unit] = read_number(text, "time", "1.5us", where);
  if (number == 0 && unit.empty()) return {};
  const std::optional<double> divisor = per_second(unit);
  if (!divisor) {
    throw InputError{where, fmt::format("time '{}' has {} unit; choose one of: ns, us, ms, s", text,
                                        unit.empty() ? "no" : "an unknown")};
  }
  const Duration time{number / *divisor};
  if (time > longest_time) {
    throw InputError{where, fmt::format("time '{}' is over the limit of {}", text, readable(longest_time))};
  }
  return time;
}

std::string exact_text(Bytes size) {
  const Unit* best = &size_units.front();
  for (const Unit& unit : size_units) {
    if (size.value() > 0 && std::fmod(size.value(), unit.value) == 0) best = &unit;
  }
  return fmt::format("{}{}", size.value() / best->value, best->name);
}

std::string exact_text(Bandwidth rate) {
  const std::string usual = fmt::format("{:.15g}GB/s", in_gigabytes_per_second(rate));
  return number_at_start(usual) * 1e9 == rate.value() ? usual : fmt::format("{}B/s", rate.value());
}

std::string exact_text(Duration time) {
  const std::string usual = fmt::format("{:.15g}us", in_microseconds(time));
  return number_at_start(usual) / 1e6 == time.value() ? usual : fmt::format("{}s", time.value());
}

std::string readable(Bytes size) { return readable(size.value(), size_units); }
std::string readable(Bandwidth rate) { return readable(rate.value(), rate_units); }
std::string readable(Duration time) { return time == Duration{} ? "0 us" : readable(time.value(), time_units); }

}  // namespace collsim
