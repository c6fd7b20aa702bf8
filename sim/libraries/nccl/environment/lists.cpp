#include "sim/libraries/nccl/environment/lists.h"

#include <algorithm>
#include <array>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"

namespace collsim::nccl {
namespace {

constexpr std::size_t most_nics_listed = 32;

constexpr auto prefixes = std::to_array<Named<Collective>>({
    {"broadcast", Collective::broadcast},
    {"reduce", Collective::reduce},
    {"allgather", Collective::all_gather},
    {"reducescatter", Collective::reduce_scatter},
    {"allreduce", Collective::all_reduce},
});

constexpr auto made_up_algorithms = std::to_array<Named<std::string_view>>({
    {"DAS",
     "NCCL has no 'Dynamic Algorithm Selection', whatever blog posts say. It chooses by a fixed formula, which "
     "applies when NCCL_ALGO is unset"},
    {"Rabenseifner", "NCCL has no Rabenseifner's algorithm. The nearest is PAT, which does not serve all-reduce"},
});

/// The parts that are not blank, trimmed.
std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    std::string part = boost::trim_copy(std::string{text.substr(start, end - start)});
    if (!part.empty()) parts.push_back(std::move(part));
    start = end + 1;
  }
  return parts;
}

bool take_prefix(std::string_view& text, char mark) {
  const bool is_there = text.starts_with(mark);
  if (is_there) text.remove_prefix(1);
  return is_there;
}

/// `value_of` turns one word into a value of `table`.
template <typename Table, typename ValueOf>
auto parse_list(std::string_view text, const Table& table, const ValueOf& value_of, const Location& where) {
  using Value = decltype(table[0].value);
  const bool excludes = take_prefix(text, '^');
  std::set<Value> named;
  for (const std::string& word : split(text, ',')) named.insert(value_of(word));
  if (named.empty()) {
    throw InputError{where, fmt::format("a list is empty; choose from: {}", fmt::join(names_in(table), ", "))};
  }
  std::set<Value> allowed;
  for (const auto& row : table) {
    if (named.contains(row.value) != excludes) allowed.insert(row.value);
  }
  return allowed;
}

template <typename Table, typename ValueOf>
auto parse_selection(std::string_view text, const Table& table, const ValueOf& value_of, Version version,
                     const Location& where) {
  if (!version.has_lists_by_collective() && text.find_first_of(":;") != std::string_view::npos) {
    throw InputError{where, fmt::format("NCCL {} takes one list for all collectives; ':' and ';' came with 2.24",
                                        to_string(version))};
  }
  Selection<decltype(table[0].value)> selection;
  for (const std::string& entry : split(text, ';')) {
    if (const std::size_t colon = entry.find(':'); colon != std::string::npos) {
      const Collective collective =
          row_named(prefixes, boost::trim_copy(entry.substr(0, colon)), "collective", where).value;
      selection.allowed[collective] = parse_list(boost::trim_copy(entry.substr(colon + 1)), table, value_of, where);
    } else if (selection.allowed.empty()) {
      for (const auto& prefix : prefixes) selection.allowed[prefix.value] = parse_list(entry, table, value_of, where);
    } else {
      throw InputError{where, fmt::format("only the first entry may leave out its collective; write '{0}' first, or as "
                                          "in 'allreduce:{0}'",
                                          entry)};
    }
  }
  return selection;
}

/// NCCL filters its devices first. Only then does it fuse some, as `mlx5_0+mlx5_1`, or add a twin, as `mlx5_0_dma`.
std::vector<std::string> parts_of_nic(std::string_view device_name) {
  constexpr std::string_view twin = "_dma";
  std::vector<std::string> parts = split(device_name.substr(device_name.rfind('/') + 1), '+');
  for (std::string& part : parts) {
    if (part.ends_with(twin)) part.resize(part.size() - twin.size());
  }
  return parts;
}

bool matches(const NicFilter::Entry& entry, const std::string& name, bool is_exact) {
  if (entry.port != 1) return false;
  const std::string alias = name.starts_with("nic") ? "mlx5_" + name.substr(3) : name;
  return is_exact ? name == entry.name || alias == entry.name
                  : name.starts_with(entry.name) || alias.starts_with(entry.name);
}

}  // namespace

Selection<Algorithm> parse_algorithms(std::string_view text, Version version, const Location& where) {
  const auto algorithm_named = [&](std::string_view word) {
    for (const auto& [name, truth] : made_up_algorithms) {
      if (!same_name(name, word)) continue;
      throw InputError{where, fmt::format("{}; choose from: {}", truth, fmt::join(names_in(algorithm_names), ", "))};
    }
    return row_named(algorithm_names, word, "algorithm", where).value;
  };
  return parse_selection(text, algorithm_names, algorithm_named, version, where);
}

Selection<Protocol> parse_protocols(std::string_view text, Version version, const Location& where) {
  const auto protocol_named = [&](std::string_view word) {
    return row_named(protocol_names, word, "protocol", where).value;
  };
  return parse_selection(text, protocol_names, protocol_named, version, where);
}

double NicFilter::share_admitted(std::string_view device_name) const {
  const auto is_admitted = [&](const std::string& name) {
    return std::ranges::any_of(entries, [&](const Entry& entry) { return matches(entry, name, is_exact); }) != excludes;
  };
  if (entries.empty()) return 1;
  const std::vector<std::string> parts = parts_of_nic(device_name);
  if (parts.empty()) return excludes ? 1 : 0;
  return static_cast<double>(std::ranges::count_if(parts, is_admitted)) / static_cast<double>(parts.size());
}

std::vector<std::string> NicFilter::unmatched(std::span<const std::string_view> device_names) const {
  std::vector<std::string> names;
  for (const Entry& entry : entries) {
    const auto is_match = [&](const std::string& name) { return matches(entry, name, is_exact); };
    const auto has_match = [&](std::string_view device) { return std::ranges::any_of(parts_of_nic(device), is_match); };
    if (std::ranges::none_of(device_names, has_match))
      names.push_back(entry.port == 1 ? entry.name : fmt::format("{}:{}", entry.name, entry.port));
  }
  return names;
}

NicFilter parse_nic_filter(std::string_view text, const Location& where) {
  NicFilter filter;
  filter.excludes = take_prefix(text, '^');
  filter.is_exact = take_prefix(text, '=');
  for (const std::string& entry : split(text, ',')) {
    const std::vector<std::string> fields = split(entry, ':');
    if (entry.starts_with(':')) throw InputError{where, fmt::format("'{}' needs a name, as in mlx5_0:1", entry)};
    const bool has_port = fields.size() > 1 && entry.find("::") != entry.find(':');
    const std::int64_t port =
        has_port ? parse_integer(fields[1], 1, 255, "the port after ':' (commas separate NICs)", where) : 1;
    filter.entries.push_back({fields[0], static_cast<int>(port)});
  }
  if (filter.entries.size() > most_nics_listed) {
    throw InputError{
        where, fmt::format("NCCL reads at most {} devices; name them by a prefix, such as mlx5", most_nics_listed)};
  }
  return filter;
}

}  // namespace collsim::nccl
