// A sweep as a Slurm job array. Its tasks meet only in the journal, which the nodes must share.
#pragma once

#include <string>
#include <vector>

#include "sim/analysis/sweep/journal.h"
#include "tools/caller.h"

namespace collsim {

class JobArray {
 public:
  /// `words` are the command line of every task, from the command's name on. Task t takes the designs t, t + `tasks`,
  /// and so on. The caller and the journal must outlive this.
  JobArray(const Caller& caller, std::vector<std::string> words, const Journal& journal, std::size_t designs,
           std::size_t tasks);

  /// For sbatch.
  std::string script() const;
  /// Submits the tasks that lack rows, unless the array is in the queue already, and waits until it ends.
  void run() const;
  /// Throws an InputError, which names the tasks to run again, if a row is missing.
  std::vector<DesignOutcome> outcomes() const;

 private:
  std::vector<std::size_t> still_missing(std::vector<std::size_t> designs) const;
  /// As sbatch's --array takes them: "0-3,7".
  std::string tasks_of(const std::vector<std::size_t>& designs) const;
  bool is_queued() const;
  void submit(const std::string& tasks) const;
  void wait_for(std::vector<std::size_t> missing) const;

  const Caller& caller_;
  std::vector<std::string> words_;
  const Journal& journal_;
  std::size_t designs_;
  std::size_t tasks_;
  std::string name_;
};

}  // namespace collsim
