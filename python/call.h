// One call of a command. It knows nothing of Python, and so needs no GIL.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "python/written_algorithm.h"
#include "tools/command.h"

namespace collsim::python {

const std::vector<Command>& commands();

/// One stretch of work for a call: executing it, or drawing its page.
struct Errand {
  Progress progress;
  std::vector<std::pair<std::string, bool>> messages;  ///< What was logged, and whether each is a warning.
};

/// Runs the Python function of the algorithm so named.
using Authors = std::function<Draft(const std::string& name, const std::shared_ptr<GroupView>&)>;

class Call {
 public:
  Call(const std::string& command, std::string program);

  void add_operand(std::string text);
  void add_option(const std::string& name, std::string text);
  void hold_topology(const std::string& name, std::shared_ptr<const yaml::Value> tree);
  void hold_text(const std::string& name, std::string text);
  void hold_algorithm(const std::string& name, const std::string& collective);

  void execute(Errand& errand, const Authors& authors);
  /// The rest are for when it has been executed.
  const Answer& answer() const { return answer_; }
  bool has_page() const;
  std::string page(Errand& errand, const Authors& authors);

 private:
  void run_errand(Errand& errand, const Authors& authors, const std::function<void()>& work);

  const Command& command_;
  HeldInputs held_;
  Progress designs_;
  Arguments arguments_;
  Answer answer_{""};
  std::mutex mutex_;                  // One errand at a time.
  const Authors* authors_ = nullptr;  // That errand's.
};

}  // namespace collsim::python
