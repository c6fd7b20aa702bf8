#include "sim/analysis/sweep/sweep.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <new>
#include <set>
#include <utility>

#include <spdlog/spdlog.h>

#include "sim/analysis/verify.h"
#include "sim/core/names.h"
#include "sim/core/threads.h"
#include "sim/topology/unknown_parameter.h"

namespace collsim {
namespace {

DesignOutcome outcome_of(const Design& design, const Question& question) {
  DesignOutcome outcome;
  try {
    const Topology topology = question.build(design);
    outcome.inventory = inventory_of(topology);
    outcome.routing = topology.routing;
    outcome.report = question.prepare(design, topology)();
  } catch (const Interrupted&) {
    throw;
  } catch (const InputError& error) {
    outcome.failure = error.what();
  } catch (const WrongSchedule& error) {
    outcome.failure = error.what();
  } catch (const std::bad_alloc&) {
    outcome.failure = "out of memory; try fewer --threads";
  } catch (const std::exception& error) {
    outcome.failure = fmt::format("this is a bug in collsim: {}", error.what());
  }
  return outcome;
}

void do_in_turn(std::size_t count, int threads, const std::function<void(std::size_t)>& do_task) {
  std::atomic<std::size_t> next = 0;
  // Isolated, so that a thread that waits within one task does not bury it under another.
  const auto do_next = [&](std::size_t /*turn*/) { in_isolation([&] { do_task(next++); }); };
  on_cores(threads, [&] { in_parallel(count, do_next); });
}

}  // namespace

bool is_machine_key(std::string_view key) { return same_name(key, "machine") || same_name(key, "topology"); }

std::string machine_of(const Design& design) {
  const auto machine = std::ranges::find_if(design, is_machine_key, &Setting::key);
  return machine == design.end() ? "" : machine->value;
}

void require_a_sound_design(const Designs& designs, const Question& question) {
  std::optional<std::string> first_error;
  std::set<std::string> lacking_a_key;  // No values can mend these machines, so a typo is found at once.
  for (std::size_t index = 0; index < designs.size(); ++index) {
    const Design design = designs[index];
    if (lacking_a_key.contains(machine_of(design))) continue;
    try {
      question.prepare(design, question.build(design));
      return;
    } catch (const InputError& error) {
      if (!first_error) first_error = error.what();
      if (dynamic_cast<const UnknownParameter*>(&error) != nullptr) lacking_a_key.insert(machine_of(design));
    }
  }
  throw InputError{first_error.value_or("")};
}

std::vector<DesignOutcome> sweep(const Designs& designs, const Question& question, const SweepOptions& options) {
  const Share share = options.share;
  std::vector<DesignOutcome> outcomes;
  std::vector<std::size_t> unfinished;
  for (std::size_t design = share.index; design < designs.size(); design += share.count) {
    std::optional<DesignOutcome> kept = options.journal != nullptr ? options.journal->load(design) : std::nullopt;
    if (!kept) unfinished.push_back(design);
    outcomes.push_back(std::move(kept).value_or(DesignOutcome{}));
  }
  if (unfinished.size() < outcomes.size())
    spdlog::info("resuming: {} of {} designs are done already", outcomes.size() - unfinished.size(), outcomes.size());

  if (options.progress != nullptr) options.progress->announce(std::ssize(unfinished));
  const int cores = usable_cores();
  do_in_turn(unfinished.size(), std::min(options.threads.value_or(cores), cores), [&](std::size_t turn) {
    const std::size_t design = unfinished[turn];
    DesignOutcome& outcome = outcomes[design / share.count];
    outcome = outcome_of(designs[design], question);
    if (options.journal != nullptr) options.journal->save(design, outcome);
    if (options.progress != nullptr) options.progress->advance(1);
  });
  return outcomes;
}

}  // namespace collsim
