// Records as JSON and as CSV. Only this layer's sources include this.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace collsim {

using Json = nlohmann::ordered_json;

/// One object: the schema's number, then the members of `body`.
std::string json_document(const Json& body);

/// A header and a row for each of `records`, an array of at least one flat object, all with the same keys.
std::string csv_document(const Json& records);

}  // namespace collsim
