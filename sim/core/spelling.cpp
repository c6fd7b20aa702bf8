#include "sim/core/spelling.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <vector>

#include <fmt/format.h>

namespace collsim {
namespace {

constexpr std::size_t most_suggestions = 3;
/// Fewer letters are a part of too many names.
constexpr std::size_t shortest_part = 3;
constexpr std::size_t longest_name = 64;
constexpr std::size_t letters_for_a_slip = 4;
constexpr std::size_t most_slips = 2;

/// A slip adds, drops or changes a letter, or swaps two neighbours.
bool is_within(std::size_t slips, std::string_view a, std::string_view b) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.empty() || b.empty()) return a.size() + b.size() <= slips;
  if (slips == 0) return false;
  const bool is_swap = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return is_within(slips - 1, a.substr(1), b) || is_within(slips - 1, a, b.substr(1)) ||
         is_within(slips - 1, a.substr(1), b.substr(1)) || (is_swap && is_within(slips - 1, a.substr(2), b.substr(2)));
}

bool abbreviates(std::string_view given, std::string_view name) {
  if (!name.starts_with(given.front())) return false;
  for (const char letter : given) {
    const std::size_t place = name.find(letter);
    if (place == std::string_view::npos) return false;
    name.remove_prefix(place + 1);
  }
  return true;
}

/// Less is nearer.
std::optional<std::size_t> remoteness(const std::string& given, const std::string& name) {
  for (std::size_t slips = 0; slips <= std::min(most_slips, given.size() / letters_for_a_slip); ++slips) {
    if (is_within(slips, given, name)) return slips;
  }
  if (given.size() < shortest_part) return std::nullopt;
  if (name.find(given) != std::string::npos) return most_slips + 1;
  if (abbreviates(given, name)) return most_slips + 2;
  return std::nullopt;
}

}  // namespace

std::string letters_of(std::string_view name) {
  std::string letters;
  for (const unsigned char letter : name) {
    if (letter != '-' && letter != '_' && letter != ' ') letters += static_cast<char>(std::tolower(letter));
  }
  return letters;
}

std::string did_you_mean(std::string_view given, std::span<const std::string_view> choices) {
  if (given.size() > longest_name) return "";
  const std::string letters = letters_of(given);
  std::optional<std::size_t> least;
  std::vector<std::string_view> nearest;
  for (const std::string_view choice : choices) {
    const std::optional<std::size_t> own = remoteness(letters, letters_of(choice));
    if (!own || (least && own > least)) continue;
    if (own != least) nearest.clear();
    least = own;
    nearest.push_back(choice);
  }
  if (nearest.empty() || nearest.size() > most_suggestions) return "";
  return fmt::format("; did you mean '{}'?", fmt::join(nearest, "' or '"));
}

}  // namespace collsim
