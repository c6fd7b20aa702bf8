// The named values of a topology file, which `--set` overrides.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/topology/yaml/tree.h"

namespace collsim {

struct Parameter {
  std::string name;
  yaml::Value value;  ///< A scalar, which may be another parameter's `$name`.
  std::string description;
};

class Parameters {
 public:
  /// Takes in a file's `parameters` map: new parameters, and new defaults for inherited ones. `root` is the rest of
  /// the file, merged with what it extends. A parameter that it doesn't use is refused, or forgotten if inherited,
  /// so that setting one never goes without effect.
  void declare(std::span<const yaml::Value> entries, const yaml::Value& root);

  std::span<const Parameter> all() const { return parameters_; }
  /// Null if there is none.
  Parameter* find(std::string_view name);

  /// Replaces each `$name` by that parameter's value, and its location too, so that errors point to where the value
  /// was given.
  void substitute(yaml::Value& value);

 private:
  /// The parameters that `value` leads through, each standing for the next; none if it is not a `$name`.
  std::vector<const Parameter*> chain_from(const yaml::Value& value);
  void mark_used(const yaml::Value& value, std::vector<bool>& used);

  std::vector<Parameter> parameters_;
};

}  // namespace collsim
