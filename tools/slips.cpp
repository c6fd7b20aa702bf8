#include "tools/slips.h"

#include <algorithm>
#include <array>
#include <vector>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "sim/algorithms/registry.h"
#include "sim/core/names.h"
#include "sim/core/spelling.h"
#include "sim/schedule/collective_spelling.h"
#include "sim/topology/load.h"
#include "sim/topology/scenario_files.h"

namespace collsim {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::string perhaps(std::string_view words) { return words.empty() ? "" : fmt::format("; did you mean {}?", words); }

template <typename Table>
bool has_name(const Table& table, std::string_view name) {
  return std::ranges::any_of(table, [&](const auto& row) { return same_name(row.name, name); });
}

bool takes(const Command& command, std::string_view option) { return has_name(options_of(command), option); }

bool is_parameter(std::string_view name) {
  return std::ranges::any_of(bundled_scenarios(), [&](const auto& one) { return has_name(one.parameters, name); });
}

bool starts_with_digit(std::string_view text) { return !text.empty() && text[0] >= '0' && text[0] <= '9'; }

bool is_number(std::string_view text) { return !text.empty() && text.find_first_not_of("0123456789.") == nowhere; }

std::string advice_on_letter(char letter, const Command& command) {
  std::vector<std::string_view> names = names_in(options_of(command));
  std::erase_if(names, [&](std::string_view name) { return !name.starts_with(letter); });
  return names.empty() ? "" : perhaps(fmt::format("--{}", fmt::join(names, " or --")));
}

/// The option that the word would be a value of.
std::string_view option_for(std::string_view word) {
  if (word.find('=') != nowhere) return word.starts_with("NCCL_") || word.starts_with("HCCL_") ? "env" : "set";
  if (find_collective(word)) return "collective";
  if (has_name(algorithms(), word)) return "algorithm";
  if (has_name(scenario_files(), word) || word.ends_with(".yaml")) return "vary";
  if (word.ends_with(".json") || word.ends_with(".xml")) return "schedule";
  return starts_with_digit(word) ? "size" : "";
}

// Each of these respells a value that has a common slip in it, and gives nothing for any other.

std::string several_settings(std::string_view text) {
  if (text.find(',') == nowhere || text.find('[') != nowhere) return "";
  if (std::ranges::count(text, '=') == 1) return fmt::format("--vary {}, to try each", text);
  return "--set " + boost::replace_all_copy(std::string{text}, ",", " --set ");
}

std::string range_of_sizes(std::string_view text) {
  for (const std::string_view mark : {"-", "..", ":"}) {
    const std::size_t place = text.find(mark);
    if (place != nowhere && starts_with_digit(text) && starts_with_digit(text.substr(place + mark.size())))
      return fmt::format("-b {} -e {}", text.substr(0, place), text.substr(place + mark.size()));
  }
  return "";
}

std::string link_without_colon(std::string_view text) {
  const std::size_t place = text.find_first_of("-,");
  if (place == nowhere || !is_number(text.substr(0, place)) || !starts_with_digit(text.substr(place + 1))) return "";
  return fmt::format("{}:{}, the link between them", text.substr(0, place), text.substr(place + 1));
}

std::string file_for_an_op(std::string_view text) {
  return text.find_first_of("./") == nowhere ? "" : fmt::format("--output {}", text);
}

constexpr auto respellings = std::to_array<Named<std::string (*)(std::string_view)>>({
    {"set", several_settings},
    {"size", range_of_sizes},
    {"cut", link_without_colon},
    {"degrade", link_without_colon},
    {"op", file_for_an_op},
});

}  // namespace

std::string advice_on_option(std::string_view given, const Command& command, std::span<const Command> all) {
  if (!given.starts_with("--")) return given.size() == 2 ? advice_on_letter(given[1], command) : "";
  const std::string_view name = given.substr(2, given.find('=') - 2);
  std::vector<std::string_view> owners;
  for (const Command& other : all) {
    if (takes(other, name)) owners.push_back(other.name);
  }
  if (!owners.empty() && !takes(command, name)) return fmt::format("; it is for {}", fmt::join(owners, ", "));
  if (takes(command, "set") && is_parameter(name)) return perhaps(fmt::format("--set {}=VALUE", name));
  return boost::replace_all_copy(did_you_mean(name, names_in(options_of(command))), " '", " '--");
}

std::string advice_on_word(const std::string& word, const std::optional<Value>& before, const Command& command,
                           const Arguments& arguments) {
  const std::size_t equals = word.find('=');
  if (equals != nowhere && takes(command, word.substr(0, equals)) && !is_parameter(word.substr(0, equals)))
    return perhaps("--" + word);
  const std::string_view option = option_for(word);
  if (before) {
    const std::string start = fmt::format("{} {}", before->where.source, before->text);
    const bool lacks_unit = is_number(before->text.substr(before->text.find('=') + 1));
    if (before->text.ends_with(',') || (option.empty() && lacks_unit)) return perhaps(start + word);
    if (before->where.source == fmt::format("--{}", option) && (option == "size" || option == "algorithm"))
      return perhaps(fmt::format("{},{}", start, word));
  }
  if (!takes(command, option)) return "";
  if (option == "vary") return perhaps(fmt::format("--vary machine={},{}", arguments.operands.front(), word));
  return perhaps(fmt::format("--{} {}", option, word));
}

std::string advice_on_value(std::string_view refusal, const Arguments& arguments) {
  for (const auto& respelling : respellings) {
    for (const Value& value : arguments.all({respelling.name})) {
      const bool is_to_blame = refusal.starts_with(value.where.source + ':') ||
                               refusal.starts_with(fmt::format("{} {}:", value.where.source, value.text));
      const std::string better = is_to_blame ? respelling.value(value.text) : "";
      if (!better.empty()) return perhaps(better);
    }
  }
  return "";
}

}  // namespace collsim
