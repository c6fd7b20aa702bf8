// A topology file that is read but not yet built, so that an importer can take some of it and bring the rest.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "sim/topology/document.h"
#include "sim/topology/rack.h"
#include "sim/topology/setting.h"
#include "sim/topology/topology.h"

namespace collsim {

class Blueprint {
 public:
  struct Source {
    std::string name;                      ///< A scenario or a path.
    std::optional<std::string_view> text;  ///< If the file has been read already.
    const yaml::Value* tree = nullptr;     ///< In place of a file. Its text must outlive the blueprint.
  };

  /// `other_keys` are settings that the caller reads itself, so the file need not know them.
  explicit Blueprint(const Source& source, std::span<const Setting> settings = {},
                     std::span<const std::string_view> other_keys = {});

  /// With the settings applied; none if the file has no such parameter.
  std::optional<yaml::Value> parameter(std::string_view name);
  /// All but the graph: the name, costs, hardware, library, constants and likely ranges.
  const Topology& blank() const { return blank_; }
  /// One node, as `read_node` gives it. Refuses a file that lists a cluster.
  Topology node() const;
  Rack rack() const;

  Topology build() const;
  /// Gives a blank topology the file's nodes, racks and fabric, with `node` in place of the file's own.
  void add_nodes(const Topology& node, std::span<const DeviceId> ports, Topology& topology) const;

 private:
  yaml::Reader reader_;
  Document document_;
  Topology blank_;
};

}  // namespace collsim
