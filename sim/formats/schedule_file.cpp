#include "sim/formats/schedule_file.h"

#include "sim/core/text_file.h"
#include "sim/formats/schedules/file_limits.h"
#include "sim/formats/schedules/json_format.h"
#include "sim/formats/schedules/msccl_import.h"

namespace collsim {

StoredSchedule parse_schedule(const std::string& text, const std::string& path, const Topology& topology,
                              std::optional<Collective> collective) {
  const std::size_t first = text.find_first_of("<{");
  if (first == std::string::npos)
    throw InputError{{path, 1}, "this is no schedule: it is neither MSCCL's XML nor collsim's JSON"};
  if (text.find('"') == std::string::npos && text.find("“") != std::string::npos)
    throw InputError{{path}, "its quotes are curly, as a word processor makes them; use straight ones"};
  StoredSchedule stored =
      text[first] == '<' ? msccl::import_xml(text, path, collective) : import_json(text, path, topology);
  stored.path = path;
  return stored;
}

StoredSchedule load_schedule(const std::string& path, const Topology& topology, std::optional<Collective> collective) {
  return parse_schedule(read_text_file(path, most_schedule_bytes), path, topology, collective);
}

}  // namespace collsim
