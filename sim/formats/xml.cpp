#include "sim/formats/xml.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"

namespace collsim {

XmlFile::XmlFile(std::string_view text, std::string source) : source_{std::move(source)} {
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1)) {
    line_starts_.push_back(static_cast<std::ptrdiff_t>(end) + 1);
  }
  const pugi::xml_parse_result result = document_.load_buffer(text.data(), text.size());
  if (result) return;
  const bool is_at_end = text.find('>', result.offset + 1) == std::string_view::npos;
  throw InputError{at_offset(result.offset), fmt::format("this is not well-formed XML ({}){}", result.description(),
                                                         is_at_end ? "; is the file cut short?" : "")};
}

pugi::xml_node XmlFile::root(std::string_view name, std::string_view format) const {
  const pugi::xml_node root = document_.document_element();
  if (root.name() == name) return root;
  throw InputError{where(root),
                   fmt::format("{} starts with <{}>, but this file starts with <{}>", format, name, root.name())};
}

Location XmlFile::where(pugi::xml_node element) const {
  return at_offset(element.offset_debug() - 1);  // pugixml points at the name, which follows the '<'.
}

std::string_view XmlFile::text(pugi::xml_node element, const char* attribute) const {
  const pugi::xml_attribute found = element.attribute(attribute);
  if (found.empty()) throw InputError{where(element), fmt::format("<{}> lacks '{}'", element.name(), attribute)};
  return found.value();
}

std::int64_t XmlFile::integer(pugi::xml_node element, const char* attribute, std::int64_t least,
                              std::int64_t most) const {
  // A file may have millions of numbers, so only the unusual ones pay for a Location.
  const std::string_view digits = text(element, attribute);
  std::int64_t number = 0;
  const auto [rest, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error == std::errc{} && rest == digits.end() && number >= least && number <= most) return number;
  return parse_integer(digits, least, most, fmt::format("'{}' of <{}>", attribute, element.name()), where(element));
}

std::optional<std::int64_t> XmlFile::optional_integer(pugi::xml_node element, const char* attribute, std::int64_t least,
                                                      std::int64_t most) const {
  if (std::string_view{element.attribute(attribute).value()}.empty()) return std::nullopt;
  return integer(element, attribute, least, most);
}

Location XmlFile::at_offset(std::ptrdiff_t offset) const {
  const auto next_line = std::upper_bound(line_starts_.begin() + 1, line_starts_.end(), offset);
  return {source_, static_cast<int>(next_line - line_starts_.begin()), static_cast<int>(offset - next_line[-1]) + 1};
}

}  // namespace collsim
