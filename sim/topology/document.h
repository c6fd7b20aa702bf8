// A topology file with its `extends` followed and its parameters gathered.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/topology/parameters.h"
#include "sim/topology/yaml/tree.h"

namespace collsim {

/// Its text belongs to the Reader that read it.
struct Document {
  yaml::Value root;  ///< A map, with a `name`. Parameters stand in it as `$name`.
  Parameters parameters;
  /// The names of the files that it extends, nearest first, as far as the first bundled scenario. What a scenario
  /// extends is another product, as the H100 is to the B200.
  std::vector<std::string> bases;
};

Document read_document(yaml::Reader& reader, const std::string& scenario_or_path);
Document parse_document(yaml::Reader& reader, std::string_view text, const std::string& source_name);
/// Of a tree that was built in code.
Document adopt_document(yaml::Reader& reader, yaml::Value root, const std::string& source_name);

}  // namespace collsim
