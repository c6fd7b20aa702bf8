// Values in PyTorch's JSON, whose types differ between versions. What is missing or of no use reads as empty or zero.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

namespace collsim::traces {

using Json = nlohmann::json;

/// Null if there is none.
const Json& member(const Json& object, std::string_view key);
const Json& first_of(const Json& list);

std::string_view text_of(const Json& value);
/// A string or a number.
std::string name_in(const Json& value);
/// Some versions write a list as a string.
std::string list_text(const Json& list);

/// Some versions write numbers as strings.
std::optional<double> number_in(const Json& value);
double number_of(const Json& value);
std::int64_t id_of(const Json& value);
/// A rank, or a count of them. What is negative stands for "not known".
int count_of(const Json& value);

}  // namespace collsim::traces
