#include "tools/site.h"

#include <algorithm>
#include <iterator>

#include "sim/formats/logs/log_file.h"
#include "sim/formats/topologies/open.h"
#include "tools/participants.h"
#include "tools/request.h"

namespace collsim {
namespace {

constexpr Option logged_collective_option{collective_option.name, collective_option.value_name,
                                          "which one ran, if the log does not say; or the only one to look at"};

}  // namespace

std::vector<OptionGroup> site_options(const Option& output) {
  return {{"Collective", {logged_collective_option, channels_option}},
          library_options(),
          rank_options(),
          topology_options(),
          simulation_options(),
          {"Output", {format_option, output}}};
}

checking::Site read_site(const Arguments& arguments) {
  checking::Site site{.settings = read_settings(arguments)};
  const std::string& name = arguments.operands.front();
  site.reopen = [open = topology_opener(name, arguments.caller.held->topology(name)),
                 settings = site.settings](std::span<const Setting> more) {
    std::vector<Setting> all = settings;
    all.insert(all.end(), more.begin(), more.end());
    return open(all);
  };
  site.topology = site.reopen({});
  site.add_faults = [&arguments](Topology& topology) { apply_faults(arguments, topology); };

  // Unless ranks are chosen, faults wait until the topology has as many nodes as the log.
  const bool chooses_ranks =
      std::ranges::any_of(rank_options().options, [&](const Option& one) { return arguments.has(one); });
  Topology topology = site.topology;
  if (chooses_ranks) site.add_faults(topology);
  if (topology.library == LibraryName::ideal) topology.library = LibraryName::nccl;  // The log brings a library.
  site.request = read_request(arguments, topology, {});
  site.request.sizes.clear();
  if (!chooses_ranks) site.request.participants = {};
  if (arguments.has(collective_option)) site.collective = site.request.collective;
  if (arguments.has({"launch"})) site.launch = site.request.library.launch;
  return site;
}

std::vector<LoggedRun> read_logs(const Arguments& arguments) {
  std::vector<LoggedRun> runs;
  for (const std::string& path : std::span{arguments.operands}.subspan(1))
    std::ranges::move(load_log(path), std::back_inserter(runs));
  return runs;
}

}  // namespace collsim
