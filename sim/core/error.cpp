#include "sim/core/error.h"

#include <fmt/core.h>

namespace collsim {
namespace {

std::string prefix(const Location& where) {
  if (where.source.empty()) return "";
  if (where.line == 0) return fmt::format("{}: ", where.source);
  if (where.column == 0) return fmt::format("{}:{}: ", where.source, where.line);
  return fmt::format("{}:{}:{}: ", where.source, where.line, where.column);
}

}  // namespace

InputError::InputError(const Location& where, std::string_view cause)
    : std::runtime_error{prefix(where).append(cause)} {}

}  // namespace collsim
