// XML whose errors name the file and the line. It brings in a heavy header, so only sources of this layer include it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include "sim/core/error.h"

namespace collsim {

/// Owns its elements and their text. Each error is an InputError at the element.
class XmlFile {
 public:
  /// Refuses text that is not well formed, as a truncated file is. `source` stands in error messages.
  XmlFile(std::string_view text, std::string source);

  /// The outermost element, which must have this name. `format` is what such a file is, as in "an NCCL topology".
  pugi::xml_node root(std::string_view name, std::string_view format) const;
  Location where(pugi::xml_node element) const;

  /// An attribute that must be there.
  std::string_view text(pugi::xml_node element, const char* attribute) const;
  /// The same, as a whole decimal number from `least` to `most`.
  std::int64_t integer(pugi::xml_node element, const char* attribute, std::int64_t least, std::int64_t most) const;
  /// None if the attribute is absent or empty.
  std::optional<std::int64_t> optional_integer(pugi::xml_node element, const char* attribute, std::int64_t least,
                                               std::int64_t most) const;

 private:
  Location at_offset(std::ptrdiff_t offset) const;

  std::string source_;
  std::vector<std::ptrdiff_t> line_starts_{0};
  pugi::xml_document document_;
};

}  // namespace collsim
