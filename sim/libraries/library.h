// What a real library would do with a job: the schedules that it chooses among, and what its transfers cost.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/algorithms/job.h"
#include "sim/core/names.h"
#include "sim/schedule/collective.h"

namespace collsim {

namespace nccl {
struct GraphFile;
struct ChannelLog;
struct TunerConfig;

/// What the files hold that NCCL's variables name. Each is null if there is none.
struct Files {
  std::shared_ptr<const GraphFile> graphs;
  std::shared_ptr<const ChannelLog> log;
  std::shared_ptr<const TunerConfig> tuner;
};
}  // namespace nccl

enum class LaunchMode : std::uint8_t { process_per_gpu, thread_per_gpu, one_thread_many };

inline constexpr auto launch_modes = std::to_array<Named<LaunchMode>>({
    {"process-per-gpu", LaunchMode::process_per_gpu},
    {"thread-per-gpu", LaunchMode::thread_per_gpu},
    {"one-thread-many", LaunchMode::one_thread_many},
});

/// As the user gave them. Each library reads its own, and refuses what is wrong with an InputError.
struct LibraryOptions {
  std::optional<LibraryName> name;  ///< By default, the topology's.
  std::string version;              ///< Empty for the newest.
  LaunchMode launch = LaunchMode::process_per_gpu;
  std::vector<std::string> environment;  ///< Each is NAME=VALUE.
  std::string datatype = "float";        ///< These two are named as in nccl-tests.
  std::string operation = "sum";
  nccl::Files nccl_files;
};

/// One way to run a job at one size.
struct Recipe {
  std::string algorithm;
  std::string protocol;  ///< Empty if the library has only one.
  int channels = 1;
  std::optional<int> chunks;  ///< If absent, as many as suit the plan's stages.
  int variant = 0;            ///< Recipes with the same algorithm, protocol, channels and variant have the same plan.
  /// Reads the machine's constants when it is called, so that a fit can change them and keep the session.
  std::function<Plan()> plan;
  Span span = Span::one_domain;
  std::string unmeasured;  ///< What it relies on that the constants were never fitted to, such as "TCP"; or empty.
};

/// A library, set up for one job. Threads may share it, and it must outlive its recipes and their plans.
class Session {
 public:
  virtual ~Session() = default;

  /// One for each algorithm that the library could take, its own choice first. They are the same algorithms at
  /// every size. Throws DoesNotApply if it has none for this job.
  virtual std::vector<Recipe> recipes(Bytes size) const = 0;
  /// One of our own algorithms, at the library's costs. `plan` must outlive the recipe.
  virtual Recipe adopt(std::string_view algorithm, const Plan& plan, Bytes size) const = 0;

  /// What the user gave in vain, and what had to be assumed.
  virtual std::vector<std::string> warnings() const = 0;
  /// What the library would log of its set-up.
  virtual std::vector<std::string> log() const { return {}; }
};

/// What a session is for. All that it refers to must outlive the session.
struct Order {
  Job job;
  Collective collective = Collective::all_reduce;
  std::optional<int> channels;  ///< If the user set them.
  const LibraryOptions& options;
};

}  // namespace collsim
