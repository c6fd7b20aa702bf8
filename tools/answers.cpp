#include "tools/answers.h"

#include <memory>
#include <utility>

namespace collsim {

Answer answer_of(const Arguments& arguments, Format format, const std::function<std::string(Format)>& report) {
  Answer answer{report(format)};
  if (arguments.caller.wants_json) answer.json = format == Format::json ? answer.text : report(Format::json);
  return answer;
}

Answer with_scene(Answer answer, Topology topology, std::optional<Rerun> rerun) {
  answer.topology = std::make_shared<const Topology>(std::move(topology));
  if (rerun) answer.rerun = std::make_shared<const Rerun>(std::move(*rerun));
  return answer;
}

}  // namespace collsim
