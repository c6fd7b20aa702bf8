#include "sim/schedule/collective_spelling.h"

#include "sim/core/spelling.h"

namespace collsim {

std::optional<Collective> find_collective(std::string_view name) {
  const std::string letters = letters_of(name);
  for (const auto& row : collective_names) {
    if (letters_of(row.name) == letters) return row.value;
  }
  return letters == "bcast" ? std::optional{Collective::broadcast} : std::nullopt;
}

Collective collective_named(std::string_view name, const Location& where) {
  if (const std::optional<Collective> collective = find_collective(name)) return *collective;
  refuse_unknown("collective", name, names_in(collective_names), where);
}

}  // namespace collsim
