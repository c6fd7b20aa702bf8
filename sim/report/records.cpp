#include "sim/report/records.h"

#include <cmath>
#include <cstdint>
#include <iomanip>
#include <sstream>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "sim/core/escaping.h"

namespace collsim {
namespace {

constexpr int schema = 1;

std::string csv_cell(const Json& value) {
  if (value.is_array()) return csv_cell(fmt::to_string(fmt::join(value.get<std::vector<std::string>>(), " ")));
  if (!value.is_string()) return value.dump();
  std::string text = as_utf8(value.get<std::string>());
  // A spreadsheet would run such a cell as a formula; after an apostrophe it stays text.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::ostringstream quoted;
  quoted << std::quoted(text, '"', '"');
  return quoted.str();
}

std::string csv_line(const std::vector<std::string>& cells) { return fmt::format("{}\n", fmt::join(cells, ",")); }

}  // namespace

Json json_of(Bytes size) {
  const bool whole = size.value() == std::floor(size.value()) && size.value() < 0x1p63;
  return whole ? Json(static_cast<std::int64_t>(size.value())) : Json(size.value());
}

std::string json_document(const Json& body) {
  Json document{{"schema", schema}};
  document.update(body);
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string csv_document(const Json& records) {
  std::vector<std::string> cells;
  for (const auto& field : records.front().items()) cells.push_back(csv_cell(field.key()));
  std::string text = csv_line(cells);
  for (const Json& record : records) {
    cells.clear();
    for (const Json& value : record) cells.push_back(csv_cell(value));
    text += csv_line(cells);
  }
  return text;
}

}  // namespace collsim
