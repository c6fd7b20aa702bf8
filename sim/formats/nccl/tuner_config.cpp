// The configuration of NCCL's example tuner plugin (plugins/tuner/example/plugin.c).
#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/csv_rows.h"
#include "sim/formats/nccl/files.h"
#include "sim/formats/text.h"

namespace collsim {
namespace {

using nccl::Algorithm;
using nccl::Protocol;
using nccl::TunerRule;

constexpr auto collectives = std::to_array<Named<Collective>>({{"allreduce", Collective::all_reduce},
                                                               {"allgather", Collective::all_gather},
                                                               {"reducescatter", Collective::reduce_scatter},
                                                               {"broadcast", Collective::broadcast},
                                                               {"reduce", Collective::reduce}});
constexpr auto algorithms = std::to_array<Named<Algorithm>>({{"tree", Algorithm::tree},
                                                             {"ring", Algorithm::ring},
                                                             {"collnet_direct", Algorithm::collnet_direct},
                                                             {"collnet_chain", Algorithm::collnet_chain},
                                                             {"nvls", Algorithm::nvls},
                                                             {"nvls_tree", Algorithm::nvls_tree},
                                                             {"pat", Algorithm::pat}});
constexpr auto protocols =
    std::to_array<Named<Protocol>>({{"ll", Protocol::ll}, {"ll128", Protocol::ll128}, {"simple", Protocol::simple}});

constexpr std::size_t longest_line = 255;
constexpr std::size_t longest_heading = 200;

template <typename Table>
auto exactly_named(const Table& table, std::string_view given, std::string_view default_name, const Location& where) {
  for (const auto& row : table) {
    if (row.name == given) return row.value;
  }
  throw InputError{where, fmt::format("the plugin would take '{}' for {}; write exactly one of: {}", given,
                                      default_name, fmt::join(names_in(table), ", "))};
}

std::uint64_t read_size(std::string_view text, const Location& where) {
  std::uint64_t size = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), size);
  if (error == std::errc{} && rest == text.end()) return size;
  throw InputError{where, fmt::format("'{}' is no size for the plugin, which reads plain numbers of bytes", text)};
}

/// Nothing for a rule that is for grouped calls or registered buffers, as a simulated call is neither.
std::optional<TunerRule> read_rule(std::string_view line, const Location& where) {
  std::vector<std::string_view> fields = importing::words_of(line, ",");
  std::ranges::transform(fields, fields.begin(), trimmed);
  if (fields.size() < 8 || fields.size() > 10 || line.find(",,") != std::string_view::npos ||
      line.size() > longest_line) {
    throw InputError{where,
                     "the plugin needs 8 to 10 fields, none empty, in under 256 characters, as in "
                     "allreduce,0,262143,tree,ll,0,-1,-1"};
  }
  const auto number = [&](std::size_t field, std::string_view what) {
    if (field >= fields.size() || fields[field] == "-1") return TunerRule::any;
    return static_cast<int>(parse_integer(fields[field], 0, 1 << 30, what, where));
  };
  TunerRule rule{exactly_named(collectives, fields[0], "allreduce", where),
                 read_size(fields[1], where),
                 read_size(fields[2], where),
                 {exactly_named(algorithms, fields[3], "ring", where),
                  exactly_named(protocols, fields[4], "simple", where), number(5, "the channels")},
                 number(6, "the nodes"),
                 number(7, "the ranks")};
  if (rule.choice.channels == TunerRule::any) {
    spdlog::warn("{}:{}: -1 leaves the 1 channel that the plugin presets; 0 keeps NCCL's count", where.source,
                 where.line);
    rule.choice.channels = 1;
  }
  const int calls = number(8, "the pipelined calls");
  if ((calls != TunerRule::any && calls != 1) || number(9, "the registration") > 0) return std::nullopt;
  return rule;
}

/// The plugin would read what follows a line break, or the rest of a long line, as a rule.
std::string comment(std::string_view text) {
  std::string line{text.substr(0, longest_heading)};
  std::ranges::replace_if(
      line, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return "# " + line + '\n';
}

}  // namespace

nccl::TunerConfig read_tuner_config(std::string_view text, const std::string& source) {
  nccl::TunerConfig config;
  const std::string plain = importing::cleaned(text);
  for (const importing::Line& line : importing::lines_of(plain)) {
    if (line.text.starts_with('#')) continue;
    if (const std::optional<TunerRule> rule = read_rule(line.text, {source, line.number}))
      config.rules.push_back(*rule);
  }
  return config;
}

std::string tuner_config_text(const nccl::TunerConfig& config, std::string_view heading) {
  std::string text = comment(heading) +
                     comment("The first rule that matches wins. 0 channels keeps NCCL's count, and -1 would give 1.") +
                     comment("collective,least bytes,most bytes,algorithm,protocol,channels,nodes,ranks");
  for (const TunerRule& rule : config.rules) {
    if (!rule.remark.empty()) text += comment(rule.remark);
    text += fmt::format("{},{},{},{},{},{},{},{}\n", name_of(collectives, rule.collective), rule.least, rule.most,
                        name_of(algorithms, rule.choice.algorithm), name_of(protocols, rule.choice.protocol),
                        rule.choice.channels, rule.nodes, rule.ranks);
  }
  return text;
}

}  // namespace collsim
