#include "sim/formats/topologies/import.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include <boost/locale/encoding_utf.hpp>
#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/text.h"
#include "sim/topology/blueprint.h"

namespace collsim::importing {

Import::Import(std::string source, std::span<const Setting> settings, Findings& findings)
    : source_{std::move(source)}, given_{settings.begin(), settings.end()}, findings_{&findings} {}

std::optional<Given> Import::given(std::string_view key) const {
  const auto last =
      std::find_if(given_.rbegin(), given_.rend(), [&](const Setting& one) { return same_name(one.key, key); });
  if (last == given_.rend()) return std::nullopt;
  return Given{last->value, {fmt::format("--set {}={}", last->key, last->value)}};
}

std::optional<Bandwidth> Import::given_rate(std::string_view key) const {
  const std::optional<Given> rate = given(key);
  return rate ? std::optional{parse_rate(rate->text, rate->where)} : std::nullopt;
}

void Import::refuse_settings(std::initializer_list<std::string_view> keys, std::string_view reason) const {
  for (const std::string_view key : keys) {
    if (const std::optional<Given> value = given(key)) {
      throw InputError{value->where, fmt::format("'{}' has no effect on {}: {}", key, source_, reason)};
    }
  }
}

void Import::take_from_file(const std::string& key, const std::string& value) {
  if (!given(key)) defaults_.push_back({key, value});
}

void Import::assume(const std::string& key, const std::string& value, const std::string& what) {
  if (!given(key)) findings_->assumed.push_back({what, fmt::format("{}={}", key, value)});
  take_from_file(key, value);
}

void Import::require(const std::string& key, const std::string& stand_in, const std::string& what) {
  if (!given(key)) findings_->missing.push_back({what, fmt::format("{}={}", key, stand_in)});
  take_from_file(key, stand_in);
}

std::vector<Setting> Import::settings_without(std::initializer_list<std::string_view> keys) const {
  std::vector<Setting> settings = defaults_;
  settings.insert(settings.end(), given_.begin(), given_.end());
  for (const std::string_view key : keys) {
    std::erase_if(settings, [&](const Setting& setting) { return same_name(setting.key, key); });
  }
  return settings;
}

void Import::remark(const std::string& what, std::string part) {
  std::vector<Oddity>& odd = findings_->odd;
  auto known = std::ranges::find(odd, what, &Oddity::what);
  if (known == odd.end()) known = odd.insert(known, {what});
  known->parts.push_back(std::move(part));
}

Topology Import::blank(std::span<const std::string_view> own_keys) const {
  return Blueprint{{source_, "{}"}, settings_without({}), own_keys}.blank();
}

std::string NameBook::enter(std::string_view name) {
  // Bytes that are not UTF-8 go, as names that differ only in those would be written alike.
  std::string fit = boost::locale::conv::utf_to_utf<char>(name.begin(), name.end());
  std::ranges::replace_if(
      fit, [](unsigned char letter) { return letter <= ' ' || letter == ':' || letter == '='; }, '_');
  if (fit.find_first_not_of("0123456789") == std::string::npos) fit = fmt::format("n{}", fit);
  std::string key = fit;
  for (char& letter : key)
    letter = letter == '_' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));

  int& uses = uses_[key];
  if (++uses == 1) return fit;
  while (!uses_.try_emplace(fmt::format("{}-{}", key, uses), 1).second) ++uses;
  return fmt::format("{}-{}", fit, uses);
}

std::string nic_name(std::string_view driver_name) {
  std::optional<int> number = number_after("mlx5_", driver_name);
  if (!number) number = number_after("nic", driver_name);
  return number ? fmt::format("nic{}", *number) : std::string{driver_name};
}

}  // namespace collsim::importing
