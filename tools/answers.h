// Making a command's answer from its results.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/analysis/request.h"
#include "sim/report/format.h"
#include "sim/schedule/traffic.h"
#include "sim/topology/topology.h"
#include "tools/command.h"

namespace collsim {

struct JobRecording;

/// What a page runs again, to show it moving.
struct Rerun {
  RunRequest request;
  std::vector<std::shared_ptr<const StoredSchedule>> schedules;  ///< All that are compared.
  std::optional<Traffic> traffic;                                ///< In place of the request's collective.
  /// In place of both: records a training step or a trace.
  std::function<void(const Topology&, Progress*, JobRecording&)> job;
};

/// With the report in that format, and as JSON too if the caller wants that.
Answer answer_of(const Arguments& arguments, Format format, const std::function<std::string(Format)>& report);

/// The same answer, with a topology for its page to show, and perhaps a run on that.
Answer with_scene(Answer answer, Topology topology, std::optional<Rerun> rerun = {});

}  // namespace collsim
