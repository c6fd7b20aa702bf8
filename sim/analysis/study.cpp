#include "sim/analysis/study.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "sim/analysis/verify.h"
#include "sim/bounds/group_choice.h"
#include "sim/libraries/open_session.h"
#include "sim/routing/groups.h"
#include "sim/topology/kinds.h"

namespace collsim {
namespace {

/// Runs the groups' recipes at once. The first speaks for all, and sets the number of chunks.
Recipe together(std::vector<Recipe> recipes) {
  Recipe all = recipes.front();
  if (recipes.size() == 1) return all;
  for (const Recipe& recipe : recipes) {
    all.variant = static_cast<int>(mix(mix(all.variant, recipe.variant), recipe.channels) >> 33U);
  }
  all.plan = [recipes = std::move(recipes)] {
    Plan sum = recipes.front().plan();
    for (const Recipe& recipe : std::span{recipes}.subspan(1)) {
      Plan plan = recipe.plan();
      std::ranges::move(plan.per_byte.parts, std::back_inserter(sum.per_byte.parts));
      sum.stages = std::max(sum.stages, plan.stages);
    }
    return sum;
  };
  return all;
}

void require_right(const StoredSchedule& stored, std::size_t group_size) {
  if (const std::optional<FileFlaw> flaw = flaw_for(stored, group_size)) throw WrongSchedule{stored, *flaw};
}

void check(const Job& job) {
  if (job.root < 0 || job.root >= job.size()) {
    throw InputError{
        {"--root"},
        fmt::format("the root is {}; it must be from 0 to {}, a position in the group", job.root, job.size() - 1)};
  }
  if (job.matrix != nullptr && job.matrix->ranks != job.size()) {
    throw InputError{{"--matrix"},
                     fmt::format("the matrix is for {} ranks, and the group has {}; pick them with --ranks",
                                 job.matrix->ranks, job.size())};
  }
  require_connected(job.network, job.group);
}

}  // namespace

Study::Study(const Network& network, const RunRequest& request)
    : network_{network},
      request_{request},
      library_{request.library.name.value_or(network.topology().library)},
      groups_{working_groups(network.topology(), request.participants)} {
  if (request.matrix && request.collective != Collective::all_to_all) {
    throw InputError{{"--matrix"}, "a matrix of sizes is for all-to-all only"};
  }
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    if (request.schedule) require_right(*request.schedule, groups_[group].size());
    check(job_of(group));
    rank_count_ += static_cast<int>(groups_[group].size());
  }
  if (library_ == LibraryName::ideal) return;

  std::set<std::string> warnings;
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    sessions_.push_back(open_session(library_, {job_of(group), request.collective, request.channels, request.library}));
    for (const std::string& warning : sessions_.back()->warnings()) {
      if (warnings.insert(warning).second && !request.options.is_quiet) spdlog::warn("{}", warning);
    }
  }
}

Job Study::job_of(std::size_t group) const {
  const Participants& participants = request_.participants;
  const int root = participants.roots.empty() ? request_.root : participants.roots[group];
  return {network_,
          groups_[group],
          request_.channels.value_or(1),
          has_root(request_.collective) ? root : 0,
          participants.keeps_order,
          matrix()};
}

std::vector<Recipe> Study::recipes(Bytes size) const {
  std::vector<std::vector<Recipe>> of_groups;
  of_groups.reserve(sessions_.size());
  for (const auto& session : sessions_) of_groups.push_back(session->recipes(size));
  std::vector<Recipe> recipes;
  for (const Recipe& first : of_groups.front()) {
    std::vector<Recipe> alike;
    for (const std::vector<Recipe>& own : of_groups) {
      const auto same = std::ranges::find(own, first.algorithm, &Recipe::algorithm);
      alike.push_back(same != own.end() ? *same : own.front());
    }
    recipes.push_back(together(std::move(alike)));
  }
  return recipes;
}

std::shared_ptr<const Study::OtherSessions> Study::with_protocol(const std::string& protocol) const {
  const auto sets_protocol = [](const std::string& setting) { return setting.starts_with("NCCL_PROTO="); };
  if (library_ != LibraryName::nccl || protocol.empty() ||
      std::ranges::any_of(request_.library.environment, sets_protocol))
    return nullptr;
  const auto other = std::make_shared<OtherSessions>(OtherSessions{request_.library});
  other->options.environment.push_back("NCCL_PROTO=" + protocol);
  for (std::size_t group = 0; group < groups_.size(); ++group)
    other->sessions.push_back(
        open_session(library_, {job_of(group), request_.collective, request_.channels, other->options}));
  return other;
}

std::function<Recipe(Bytes size)> Study::recipe_for(const Planner& planner) const {
  const auto plans = std::make_shared<std::vector<Plan>>();
  for (std::size_t group = 0; group < groups_.size(); ++group) plans->push_back(planner.plan(job_of(group)));
  const auto own = with_protocol(planner.protocol);
  return [this, plans, own, name = planner.name, chunks = planner.chunks](Bytes size) {
    std::vector<Recipe> recipes;
    for (std::size_t group = 0; group < plans->size(); ++group) {
      Plan& plan = (*plans)[group];
      recipes.push_back(session() != nullptr ? (own ? own->sessions : sessions_)[group]->adopt(name, plan, size)
                                             : Recipe{.algorithm = name,
                                                      .channels = request_.channels.value_or(1),
                                                      .plan = [&plan] { return std::move(plan); }});
      if (chunks) recipes.back().chunks = std::max(chunks, recipes.back().chunks);
    }
    return together(std::move(recipes));
  };
}

Bound Study::bound_at(Bytes size, int calls, bool in_switches) const {
  const std::vector<Bounds>& of_groups = bounds_[in_switches ? 1 : 0].get([&] {
    std::vector<Bounds> bounds;
    for (const int group : groups_worth_bounding(network_, groups_)) {
      const Job job = job_of(group);
      bounds.emplace_back(network_, BoundQuery{request_.collective, job.group, job.group[job.root], in_switches,
                                               matrix(), library_ == LibraryName::ideal});
    }
    return bounds;
  });
  Bound largest = of_groups.front().at(size, calls);
  for (const Bounds& bounds : of_groups) {
    if (Bound bound = bounds.at(size, calls); bound.time > largest.time) largest = std::move(bound);
  }
  return largest;
}

Result Study::result_of(Bytes size, const Outcome& outcome, int calls, bool in_switches) const {
  const auto group_size = static_cast<int>(std::ranges::max_element(groups_, {}, &std::vector<Rank>::size)->size());
  Bound bound = bound_at(data_in(size), calls, in_switches);
  const Bandwidth rate = outcome.time > Duration{} ? data_in(size) / outcome.time : Bandwidth{};
  return {.collective = std::string{name_of(collective_names, request_.collective)},
          .library = std::string{name_of(library_names, library_)},
          .ranks = rank_count_,
          .groups = static_cast<int>(groups_.size()),
          .size = size,
          .time = outcome.time,
          .calls = calls,
          .spread = spread_of(outcome.trials),
          .algorithm_bandwidth = rate,
          .bus_bandwidth = rate * bus_factor(request_.collective, group_size),
          .bound = bound.time,
          .bound_reason = std::move(bound.reason),
          .in_switches = in_switches,
          .transfers = outcome.transfers,
          .shortcuts = outcome.shortcuts};
}

}  // namespace collsim
