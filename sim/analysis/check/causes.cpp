#include "sim/analysis/check/causes.h"

#include <algorithm>
#include <array>

#include "sim/core/names.h"
#include "sim/formats/text.h"

namespace collsim::checking {
namespace {

using enum Cause;

struct CauseInfo {
  Cause cause;
  std::string_view name;
  std::string_view confirmation;
  std::string_view on_ascend = confirmation;
};

constexpr auto causes = std::to_array<CauseInfo>({
    {fewer_nics, "fewer-nics",
     "`ibstat` on each node must show every port Active, and with NCCL_DEBUG=INFO the line `NET/IB : Using` must list "
     "them all; look at NCCL_IB_HCA.",
     "`hccn_tool -i N -link -g` must say UP for each NPU."},
    {slow_link, "slow-link",
     "`ibstat | grep Rate`, `nvidia-smi nvlink --status` and `sudo lspci -vv | grep LnkSta` on each node show a link "
     "that trained down; `iblinkinfo` shows those between switches.",
     "`hccn_tool -i N -speed -g` gives each port's speed; run on pairs of NPUs to find a slow HCCS link."},
    {no_gdr, "no-gdr",
     "With NCCL_DEBUG=INFO, the lines `via NET/IB` lack `GDRDMA`; `lsmod | grep nvidia_peermem` shows whether that "
     "driver is loaded."},
    {tcp_fallback, "tcp-fallback",
     "With NCCL_DEBUG=INFO, the log says `Using network Socket`; `ibv_devinfo` inside the job's container must list "
     "the NICs."},
    {no_nvlink, "no-nvlink",
     "`nvidia-smi topo -m` must show NV# between GPUs, and with NCCL_DEBUG=INFO the channels must go `via P2P`, not "
     "`via SHM`; look at NCCL_P2P_DISABLE."},
    {no_nvls, "no-nvls",
     "With NCCL_DEBUG=INFO, the log says `NVLS multicast support is not available` or `0 nvls channels`; look at "
     "NCCL_NVLS_ENABLE and `systemctl status nvidia-fabricmanager`."},
    {few_channels, "few-channels",
     "With NCCL_DEBUG=INFO, the line `coll channels` gives the count; `env | grep NCCL_MAX` and `cat /etc/nccl.conf` "
     "show a limit."},
    {oversubscribed, "oversubscribed",
     "Run again on nodes under one leaf switch, which should be normal; `ibnetdiscover > fabric.txt` and `collsim "
     "topology fabric.txt` count the uplinks.",
     "Run again on nodes under one leaf switch, which should be normal."},
    {high_latency, "high-latency",
     "`ib_write_lat` between two nodes should give a few microseconds; `cpupower frequency-info` and `mpirun "
     "--report-bindings` show a slow or shared CPU core.",
     "Run hccl_test with `-t 1`, which leaves out the host's time; `mpirun --report-bindings` shows a shared core."},
    {launch_mode, "launch-mode",
     "The banner of nccl-tests gives `nGpus`; if it is above 1, add --launch one-thread-many."},
    {faster_network, "faster-network",
     "`ibstat | grep Rate` gives the NICs and their speed; correct them with --set nics= and --set nic_speed=.",
     "`hccn_tool -i N -speed -g` gives each port's speed; correct it with --set nic_speed=."},
    {faster_links, "faster-links",
     "`nvidia-smi nvlink --status` gives the links and their speed; check against the output of `nvidia-smi topo -m`.",
     "`npu-smi info` names the chip, and `npu-smi info -t topo` its links."},
    {sharp, "sharp",
     "With NCCL_DEBUG=INFO, the channels go `via COLLNET`; add --set sharp=true --env NCCL_COLLNET_ENABLE=1."},
    {more_channels, "more-channels",
     "`env | grep NCCL_MIN` and `cat /etc/nccl.conf` show a setting; pass it with --env."},
    {low_latency, "low-latency",
     "Look for `-G` or `-R 2` on the command line; otherwise `collsim calibrate` fits the model to this host.",
     "Look for `-t 1` or HCCL_OP_EXPANSION_MODE; otherwise `collsim calibrate` fits the model to this host."},
    {unexplained, "unexplained",
     "Run again with NCCL_DEBUG=INFO, on one node and then on two; `collsim topology` shows what the machine was taken "
     "to be.",
     "Run again on one node and then on two; `collsim topology` shows what the machine was taken to be."},
});

constexpr auto switches = std::to_array<Named<Cause>>({{"NCCL_IB_DISABLE=1", tcp_fallback},
                                                       {"NCCL_NET=Socket", tcp_fallback},
                                                       {"NCCL_P2P_DISABLE=1", no_nvlink},
                                                       {"NCCL_P2P_LEVEL=0", no_nvlink},
                                                       {"NCCL_P2P_LEVEL=LOC", no_nvlink},
                                                       {"NCCL_MNNVL_ENABLE=0", no_nvlink},
                                                       {"NCCL_NVLS_ENABLE=0", no_nvls},
                                                       {"NCCL_NET_GDR_LEVEL=0", no_gdr},
                                                       {"NCCL_NET_GDR_LEVEL=LOC", no_gdr}});
/// A limit of this many or more is seldom reached.
constexpr int ample_channels = 16;

const CauseInfo& info_of(Cause cause) { return *std::ranges::find(causes, cause, &CauseInfo::cause); }

}  // namespace

std::string_view cause_name(Cause cause) { return info_of(cause).name; }

std::string_view confirmation_of(Cause cause, LibraryName library) {
  return library == LibraryName::hccl ? info_of(cause).on_ascend : info_of(cause).confirmation;
}

std::optional<Cause> cause_set_by(std::string_view assignment) {
  for (const auto& [name, cause] : switches) {
    if (same_name(name, assignment)) return cause;
  }
  for (const std::string_view limit : {"NCCL_MAX_NCHANNELS=", "NCCL_MAX_CTAS="}) {
    if (importing::number_after(limit, assignment).value_or(ample_channels) < ample_channels) return few_channels;
  }
  return std::nullopt;
}

bool is_shown_by(const LoggedRun& run, Cause cause) {
  if (std::ranges::any_of(run.environment, [&](const std::string& one) { return cause_set_by(one) == cause; }))
    return true;
  switch (cause) {
    case tcp_fallback: return run.signs.contains(Sign::sockets);
    case no_gdr: return run.signs.contains(Sign::rdma) && !run.signs.contains(Sign::gpu_direct);
    case no_nvlink: return run.signs.contains(Sign::host_memory);
    case no_nvls: return run.signs.contains(Sign::no_nvls);
    default: return false;
  }
}

}  // namespace collsim::checking
