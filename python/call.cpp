#include "python/call.h"

#include "sim/core/names.h"
#include "sim/schedule/collective_spelling.h"
#include "tools/commands.h"
#include "tools/deliver.h"
#include "tools/messages.h"

namespace collsim::python {

const std::vector<Command>& commands() {
  static const std::vector<Command> all = all_commands();
  return all;
}

Call::Call(const std::string& command, std::string program) : command_{row_named(commands(), command, "command", {})} {
  arguments_.caller = {
      .designs = &designs_, .program = std::move(program), .wants_json = true, .has_keywords = true, .held = &held_};
}

void Call::add_operand(std::string text) { arguments_.operands.push_back(std::move(text)); }

void Call::add_option(const std::string& name, std::string text) {
  arguments_.add(row_named(options_of(command_), name, "option", {}), std::move(text));
}

void Call::hold_topology(const std::string& name, std::shared_ptr<const yaml::Value> tree) {
  held_.topologies.emplace(name, std::move(tree));
}

void Call::hold_text(const std::string& name, std::string text) { held_.texts.emplace(name, std::move(text)); }

void Call::hold_algorithm(const std::string& name, const std::string& collective) {
  held_.algorithms.push_back(
      written_algorithm(name, collective_named(collective, {name}),
                        [this, name](const std::shared_ptr<GroupView>& view) { return (*authors_)(name, view); }));
}

void Call::execute(Errand& errand, const Authors& authors) {
  run_errand(errand, authors, [&] { answer_ = deliver(command_, arguments_, [](std::string_view /*text*/) {}); });
}

bool Call::has_page() const { return collsim::has_page(command_) && !answer_.json.empty(); }

std::string Call::page(Errand& errand, const Authors& authors) {
  std::string text;
  run_errand(errand, authors, [&] { text = draw(Drawing::page, command_, arguments_, answer_); });
  return text;
}

void Call::run_errand(Errand& errand, const Authors& authors, const std::function<void()>& work) {
  const std::scoped_lock lock{mutex_};
  authors_ = &authors;
  arguments_.caller.progress = &errand.progress;
  listen_to(work, [&](const Message& message) {
    errand.messages.emplace_back(message.text, message.is_warning);
    return false;
  });
}

}  // namespace collsim::python
