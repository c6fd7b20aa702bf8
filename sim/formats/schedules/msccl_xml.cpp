#include <algorithm>
#include <limits>
#include <sstream>

#include <fmt/core.h>

#include "sim/core/escaping.h"
#include "sim/formats/schedules/file_limits.h"
#include "sim/formats/schedules/msccl.h"
#include "sim/formats/xml.h"

namespace collsim::msccl {
namespace {

using enum Collective;
using pugi::xml_node;

constexpr int most_number = 1 << 24;

/// Of two names for one collective, the first is Microsoft's. Gather and scatter are RCCL's alone.
constexpr auto collectives = std::to_array<Named<std::optional<Collective>>>({
    {"allreduce", all_reduce},
    {"allgather", all_gather},
    {"reduce_scatter", reduce_scatter},
    {"reducescatter", reduce_scatter},
    {"alltoall", all_to_all},
    {"broadcast", broadcast},
    {"reduce", reduce},
    {"gather", gather},
    {"scatter", scatter},
    {"custom", std::nullopt},
});

struct Protocol {
  std::string_view name;
};
constexpr auto protocols = std::to_array<Protocol>({{"Simple"}, {"LL"}, {"LL128"}});

std::string length_attribute(std::string_view letter) { return fmt::format("{}_chunks", letter); }

class Reader {
 public:
  Reader(const std::string& text, const std::string& path) : file_{text, path} {}

  Algorithm read() {
    const xml_node root = file_.root("algo", "an MSCCL algorithm");
    Algorithm algorithm = header(root);
    const std::vector<xml_node> gpus = children_by_id(root, "gpu");
    ranks_ = static_cast<int>(gpus.size());
    if (ranks_ == 0) refuse(root, "there is no <gpu>");
    if (const auto said = file_.optional_integer(root, "ngpus", 1, most_number); said && *said != ranks_) {
      throw FileFlaw{.kind = Flaw::Kind::wrong_rank_count,
                     .line = algorithm.line,
                     .cause = fmt::format("ngpus is {}, but the file has programs for {} GPUs", *said, ranks_)};
    }
    for (const xml_node gpu : gpus) algorithm.gpus.push_back(read_gpu(gpu, algorithm.ranks()));
    for (const Gpu& gpu : algorithm.gpus) {
      require_verifiable(ranks_, std::max(algorithm.chunks, std::ranges::max(gpu.lengths)), file_.where(root));
    }
    return algorithm;
  }

 private:
  [[noreturn]] void refuse(xml_node element, std::string_view cause) const {
    throw InputError{file_.where(element), cause};
  }

  int number(xml_node element, const char* attribute, int least, int most = most_number) const {
    return static_cast<int>(file_.integer(element, attribute, least, most));
  }

  Algorithm header(xml_node root) const {
    constexpr std::int64_t most_bytes = std::numeric_limits<std::int64_t>::max();
    const Location where = file_.where(root);
    const std::optional<std::int64_t> in_place = file_.optional_integer(root, "inplace", 0, 1);
    Algorithm algorithm{
        .name = root.attribute("name").value(),
        .protocol = std::string{row_named(protocols, root.attribute("proto").as_string("Simple"), "proto", where).name},
        .collective = row_named(collectives, root.attribute("coll").as_string("custom"), "coll", where).value,
        .chunks = number(root, "nchunksperloop", 1),
        .in_place = in_place == 1,
        .out_of_place = in_place == 0 || file_.optional_integer(root, "outofplace", 0, 1) == 1,
        .min_bytes = file_.optional_integer(root, "minBytes", 0, most_bytes),
        .max_bytes = file_.optional_integer(root, "maxBytes", 0, most_bytes),
        .line = where.line};
    if (algorithm.max_bytes == 0) algorithm.max_bytes.reset();  // To RCCL that is no limit.
    if (algorithm.max_bytes && algorithm.min_bytes > algorithm.max_bytes) refuse(root, "minBytes is above maxBytes");
    return algorithm;
  }

  std::vector<xml_node> children(xml_node parent, std::string_view name) const {
    std::vector<xml_node> found;
    for (const xml_node child : parent.children()) {
      if (child.type() != pugi::node_element) continue;
      if (child.name() != name)
        refuse(child, fmt::format("<{}> holds only <{}>, not <{}>", parent.name(), name, child.name()));
      found.push_back(child);
    }
    return found;
  }

  std::vector<xml_node> children_by_id(xml_node parent, std::string_view name) const {
    const std::vector<xml_node> listed = children(parent, name);
    std::vector<xml_node> sorted(listed.size());
    for (const xml_node child : listed) {
      const int id = number(child, "id", 0);
      if (id >= std::ssize(sorted))
        refuse(child,
               fmt::format("the ids of <{}> have a gap: there are {}, and this is id {}", name, sorted.size(), id));
      if (!sorted[id].empty()) refuse(child, fmt::format("there is another <{}> with id {}", name, id));
      sorted[id] = child;
    }
    return sorted;
  }

  Gpu read_gpu(xml_node element, int rank) const {
    Gpu gpu{.line = file_.where(element).line};
    for (const auto& [letter, buffer] : buffer_letters)
      gpu.length(buffer) = number(element, length_attribute(letter).c_str(), 0);
    const std::vector<xml_node> blocks = children_by_id(element, "tb");
    gpu.blocks.resize(blocks.size());
    for (std::size_t id = 0; id < blocks.size(); ++id) gpu.blocks[id] = read_block(blocks[id], gpu, rank);
    return gpu;
  }

  Block read_block(xml_node element, const Gpu& gpu, int rank) const {
    Block block{.sends_to = number(element, "send", none, ranks_ - 1),
                .receives_from = number(element, "recv", none, ranks_ - 1),
                .channel = number(element, "chan", 0)};
    if (block.sends_to == rank || block.receives_from == rank)
      refuse(element, fmt::format("rank {} can't be its own peer", rank));
    for (const xml_node child : children(element, "step")) {
      const Step step = read_step(child, gpu);
      if (!block.steps.empty() && step.number <= block.steps.back().number)
        refuse(child, fmt::format("step {} comes after step {}", step.number, block.steps.back().number));
      if (step.type->sends && block.sends_to == none) refuse(child, "the step sends, but its block has send=\"-1\"");
      if (step.type->receives && block.receives_from == none)
        refuse(child, "the step receives, but its block has recv=\"-1\"");
      block.steps.push_back(step);
    }
    return block;
  }

  /// An operand that the type does not use may hold anything.
  Step read_step(xml_node element, const Gpu& gpu) const {
    const Location where = file_.where(element);
    Step step{.type = step_type(file_.text(element, "type"), where),
              .count = number(element, "cnt", 0),
              .awaited_block = number(element, "depid", none, static_cast<int>(gpu.blocks.size()) - 1),
              .awaited_step = number(element, "deps", none),
              .publishes = number(element, "hasdep", 0, 1) == 1,
              .number = number(element, "s", 0),
              .line = where.line};
    if (step.awaited_step == none) step.awaited_block = none;
    if (step.type->reads_source) step.source = read_operand(element, "srcbuf", "srcoff", gpu);
    if (step.type->stores) step.target = read_operand(element, "dstbuf", "dstoff", gpu);
    return step;
  }

  Operand read_operand(xml_node element, const char* buffer_key, const char* offset_key, const Gpu& gpu) const {
    const auto& [letter, buffer] =
        row_named(buffer_letters, file_.text(element, buffer_key), buffer_key, file_.where(element));
    const int offset = number(element, offset_key, 0);
    if (offset >= gpu.length(buffer)) {
      refuse(element,
             fmt::format("{} is {}, but {} is {}", offset_key, offset, length_attribute(letter), gpu.length(buffer)));
    }
    return {buffer, offset};
  }

  XmlFile file_;
  int ranks_ = 0;
};

template <typename Value>
void set(xml_node element, const std::string& attribute, const Value& value) {
  element.append_attribute(attribute.c_str()) = fmt::format("{}", value).c_str();
}

void write(const Step& step, xml_node element) {
  set(element, "s", step.number);
  set(element, "type", step.type->name);
  set(element, "srcbuf", name_of(buffer_letters, step.source.buffer));
  set(element, "srcoff", step.source.offset);
  set(element, "dstbuf", name_of(buffer_letters, step.target.buffer));
  set(element, "dstoff", step.target.offset);
  set(element, "cnt", step.count);
  set(element, "depid", step.awaited_block);
  set(element, "deps", step.awaited_step);
  set(element, "hasdep", step.publishes ? 1 : 0);
}

void write(const Gpu& gpu, xml_node element) {
  for (const auto& [letter, buffer] : buffer_letters) set(element, length_attribute(letter), gpu.length(buffer));
  for (std::size_t id = 0; id < gpu.blocks.size(); ++id) {
    const Block& block = gpu.blocks[id];
    xml_node child = element.append_child("tb");
    set(child, "id", id);
    set(child, "send", block.sends_to);
    set(child, "recv", block.receives_from);
    set(child, "chan", block.channel);
    for (const Step& step : block.steps) write(step, child.append_child("step"));
  }
}

}  // namespace

Algorithm parse_xml(const std::string& text, const std::string& path) { return Reader{text, path}.read(); }

std::string as_xml(const Algorithm& algorithm) {
  int channels = 1;
  for (const Gpu& gpu : algorithm.gpus) {
    for (const Block& block : gpu.blocks) channels = std::max(channels, block.channel + 1);
  }
  pugi::xml_document document;
  xml_node root = document.append_child("algo");
  set(root, "name", on_one_line(algorithm.name));
  set(root, "proto", algorithm.protocol);
  set(root, "nchannels", channels);
  set(root, "nchunksperloop", algorithm.chunks);
  set(root, "ngpus", algorithm.ranks());
  set(root, "coll", name_of(collectives, algorithm.collective));
  set(root, "inplace", algorithm.in_place ? 1 : 0);
  set(root, "outofplace", algorithm.out_of_place ? 1 : 0);
  set(root, "minBytes", algorithm.min_bytes.value());
  set(root, "maxBytes", algorithm.max_bytes.value());
  for (int rank = 0; rank < algorithm.ranks(); ++rank) {
    const xml_node element = root.append_child("gpu");
    set(element, "id", rank);
    write(algorithm.gpus[rank], element);
  }
  std::ostringstream text;
  document.save(text, "  ", pugi::format_indent | pugi::format_no_declaration);
  return text.str();
}

}  // namespace collsim::msccl
