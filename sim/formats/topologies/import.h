// What every reader shares: the user's settings, and the findings so far.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sim/core/error.h"
#include "sim/topology/findings.h"
#include "sim/topology/load.h"

namespace collsim::importing {

/// The value of a `--set`.
struct Given {
  std::string text;
  Location where;
};

class Import {
 public:
  /// `findings` must outlive it.
  Import(std::string source, std::span<const Setting> settings, Findings& findings);

  const std::string& source() const { return source_; }
  Location at(int line) const { return {source_, line}; }
  Findings& findings() { return *findings_; }

  /// What the user set.
  std::optional<Given> given(std::string_view key) const;
  std::optional<Bandwidth> given_rate(std::string_view key) const;
  /// Refuses a setting that would have no effect. `reason` says why.
  void refuse_settings(std::initializer_list<std::string_view> keys, std::string_view reason) const;

  /// Each of these three gives `key` a value unless the user has: one from the file, a likely one, or a stand-in.
  void take_from_file(const std::string& key, const std::string& value);
  void assume(const std::string& key, const std::string& value, const std::string& what);
  void require(const std::string& key, const std::string& stand_in, const std::string& what);
  /// Those values and the user's.
  std::vector<Setting> settings_without(std::initializer_list<std::string_view> keys) const;

  /// Parts with the same `what` are reported together.
  void remark(const std::string& what, std::string part);

  /// A topology with no devices, named after the file. It takes the settings that any topology does.
  Topology blank(std::span<const std::string_view> own_keys = {}) const;

 private:
  std::string source_;
  std::vector<Setting> given_;
  std::vector<Setting> defaults_;
  Findings* findings_;
};

/// Makes the names in a file fit for devices: distinct in any letter case, not a rank's number, and free of what
/// `--cut` and `--degrade` split at.
class NameBook {
 public:
  std::string enter(std::string_view name);

 private:
  std::unordered_map<std::string, int> uses_;
};

/// `mlx5_3` is `nic3`, which answers to both names. Any other keeps its own.
std::string nic_name(std::string_view driver_name);

}  // namespace collsim::importing
