// What users ask of a collective.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/ids.h"
#include "sim/core/progress.h"
#include "sim/core/random.h"
#include "sim/core/units.h"
#include "sim/engine/settings.h"
#include "sim/libraries/library.h"
#include "sim/schedule/collective.h"
#include "sim/schedule/size_matrix.h"
#include "sim/schedule/stored.h"

namespace collsim {

struct OwnAlgorithm;

struct SimulationOptions {
  Seed seed = 0;
  bool exact = false;  ///< Simulate every transfer, with no shortcut.
  Progress* progress = nullptr;
  bool is_quiet = false;                                  ///< Log no warning, as when a request is run again.
  std::optional<std::int64_t> least_transfers_cut_short;  ///< In place of the engine's own.
  Surroundings surroundings;

  EngineSettings for_engine(Observer* observer = nullptr) const {
    EngineSettings settings{
        .seed = seed, .exact = exact, .progress = progress, .observer = observer, .surroundings = surroundings};
    if (least_transfers_cut_short) settings.least_transfers_cut_short = *least_transfers_cut_short;
    // An observer follows one run.
    if (observer != nullptr) settings.surroundings.trials = 1;
    return settings;
  }
};

/// Who takes part. Each group runs the collective by itself, all at once.
struct Participants {
  std::vector<std::vector<Rank>> groups;  ///< No rank is cut, or listed twice. None means every working rank.
  bool keeps_order = false;               ///< The order is the user's, so rings follow it and not the graph.
  std::vector<int> roots;                 ///< If any, the root's position in each group, in place of the request's.
};

struct RunRequest {
  Collective collective = Collective::all_reduce;
  std::string algorithm = "auto";  ///< `auto` is the library's choice, and for `ideal` the fastest.
  bool leaves_out_ours = false;    ///< `fastest` keeps to the library's own algorithms, if it has any.
  std::vector<Bytes> sizes;        ///< A barrier ignores them, but gives one result for each.
  std::optional<int> channels;     ///< By default the library's count, and 1 for `ideal`.
  int root = 0;                    ///< A position in each group.
  Participants participants;
  std::optional<SizeMatrix> matrix;  ///< Makes an all-to-all uneven. It is scaled so that its largest row is the size.
  LibraryOptions library;
  SimulationOptions options;
  /// From a file; the collective and the root must be its own. `auto` is then this alone, and any other `algorithm`
  /// runs beside it.
  std::shared_ptr<const StoredSchedule> schedule;
  /// For this collective. They count as built in, and come first.
  std::vector<std::shared_ptr<const OwnAlgorithm>> own_algorithms;
};

}  // namespace collsim
