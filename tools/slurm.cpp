#include "tools/slurm.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <numeric>
#include <set>
#include <thread>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "sim/core/escaping.h"
#include "tools/output.h"

namespace collsim {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// Slurm's manual asks that squeue be called as seldom as can be, so the looks grow rarer.
constexpr std::chrono::seconds shortest_pause{1};
constexpr std::chrono::seconds longest_pause{30};

/// In sbatch's patterns "%%" is a percent sign, but a backslash turns all symbols off, and the tasks then share a log.
std::string log_pattern_in(const fs::path& folder) {
  const std::string text = folder.string();
  if (text.find('\\') != std::string::npos) return boost::replace_all_copy(text, R"(\)", R"(\\)") + "/collsim.log";
  return boost::replace_all_copy(text, "%", "%%") + "/collsim-%A_%a.log";
}

/// What it says on standard error reaches the user as it is.
std::string first_line_from(const std::string& command, std::string_view program, const Caller& caller) {
  std::FILE* pipe = popen(command.c_str(), "r");
  std::string output;
  if (pipe != nullptr) {
    for (int letter = std::fgetc(pipe); letter != EOF; letter = std::fgetc(pipe)) output += static_cast<char>(letter);
    if (pclose(pipe) == 0) return output.substr(0, output.find('\n'));
  }
  caller.check_for_stop();  // Ctrl-C ends that program too.
  throw InputError{{"--slurm"}, fmt::format("{} failed; `--slurm script` writes the job for you to submit", program)};
}

void pause_for(Clock::duration time, const Caller& caller) {
  for (const Clock::time_point end = Clock::now() + time; Clock::now() < end; caller.check_for_stop())
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
}

}  // namespace

JobArray::JobArray(const Caller& caller, std::vector<std::string> words, const Journal& journal, std::size_t designs,
                   std::size_t tasks)
    : caller_{caller},
      words_{std::move(words)},
      journal_{journal},
      designs_{designs},
      tasks_{tasks},
      name_{fmt::format("collsim-{:016x}", fs::hash_value(fs::weakly_canonical(journal.folder())))} {}

std::string JobArray::script() const {
  std::vector<std::string> quoted(words_.size());
  std::ranges::transform(words_, quoted.begin(), as_shell_word);
  // sbatch has quoting rules of its own, so nothing of the user's stands in a directive. It reads none after `cd`.
  return fmt::format(R"(#!/bin/sh
# A collsim sweep of {} designs. For the result, repeat the command that wrote this with `--slurm merge`.
# A task skips the rows that are finished, so any can be run again.
#SBATCH --job-name={}
#SBATCH --array=0-{}
#SBATCH --ntasks=1
#SBATCH --output=collsim-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
cd {} || exit
exec {} {} --tasks={} --task="$SLURM_ARRAY_TASK_ID" --threads="${{SLURM_CPUS_ON_NODE:-1}}" \
  {}
)",
                     designs_, name_, tasks_ - 1, as_shell_word(fs::current_path().string()),
                     as_shell_word(fs::canonical(caller_.program).string()), quoted.front(), tasks_,
                     fmt::join(quoted.begin() + 1, quoted.end(), " "));
}

void JobArray::run() const {
  std::vector<std::size_t> designs(designs_);
  std::iota(designs.begin(), designs.end(), 0);
  std::vector<std::size_t> missing = still_missing(std::move(designs));
  if (missing.empty()) return;
  if (is_queued()) {
    spdlog::info("waiting for the job {}, which is in the queue already", name_);
  } else {
    submit(tasks_of(missing));
  }
  wait_for(std::move(missing));
}

std::vector<DesignOutcome> JobArray::outcomes() const {
  std::vector<DesignOutcome> outcomes;
  std::vector<std::size_t> missing;
  for (std::size_t design = 0; design < designs_; ++design) {
    if (std::optional<DesignOutcome> outcome = journal_.load(design)) {
      outcomes.push_back(std::move(*outcome));
    } else {
      missing.push_back(design);
    }
  }
  if (missing.empty()) return outcomes;
  throw InputError{
      fmt::format("{} of {} designs have no row in {}; `--slurm submit` runs just their tasks ({}), and "
                  "leaving out --slurm but giving --keep {} runs them here",
                  missing.size(), designs_, journal_.folder().string(), tasks_of(missing),
                  as_shell_word(journal_.folder().parent_path().string()))};
}

std::vector<std::size_t> JobArray::still_missing(std::vector<std::size_t> designs) const {
  std::erase_if(designs, [&](std::size_t design) { return journal_.load(design).has_value(); });
  return designs;
}

std::string JobArray::tasks_of(const std::vector<std::size_t>& designs) const {
  std::set<std::size_t> tasks;
  for (const std::size_t design : designs) tasks.insert(design % tasks_);
  std::string text;
  for (const std::size_t task : tasks) {
    if (task == 0 || !tasks.contains(task - 1)) {
      text += fmt::format("{}{}", text.empty() ? "" : ",", task);
    } else if (!tasks.contains(task + 1)) {
      text += fmt::format("-{}", task);
    }
  }
  return text;
}

bool JobArray::is_queued() const {
  return !first_line_from(fmt::format("squeue --noheader --all --me --name={} --format=%F", name_), "squeue", caller_)
              .empty();
}

void JobArray::submit(const std::string& tasks) const {
  const std::string path = (journal_.folder() / "job.sh").string();
  OutputFile{path}.write(script());
  // An option here wins over the script's, and over the environment's.
  const std::string job =
      first_line_from(fmt::format("sbatch --parsable --job-name={} --array={} --output={} {}", name_, tasks,
                                  as_shell_word(log_pattern_in(journal_.folder())), as_shell_word(path)),
                      "sbatch", caller_);
  spdlog::info("submitted job {}, tasks {}; it goes on after Ctrl-C, and this command then waits for it again",
               job.substr(0, job.find(';')), tasks);
}

void JobArray::wait_for(std::vector<std::size_t> missing) const {
  Progress& progress = *caller_.designs;
  progress.announce(std::ssize(missing));
  const Clock::time_point start = Clock::now();
  do {
    pause_for(std::clamp<Clock::duration>((Clock::now() - start) / 4, shortest_pause, longest_pause), caller_);
    const auto before = std::ssize(missing);
    missing = still_missing(std::move(missing));
    progress.advance(before - std::ssize(missing));
  } while (!missing.empty() && is_queued());
}

}  // namespace collsim
