#include "sim/formats/price_list.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "sim/core/file_version.h"
#include "sim/core/quantity_text.h"
#include "sim/core/text_file.h"
#include "sim/formats/money.h"
#include "sim/formats/sheet.h"
#include "sim/topology/yaml/fields.h"
#include "sim/topology/yaml/tree.h"

namespace collsim {
namespace {

constexpr Bytes largest_file = 1_MiB;
constexpr auto columns = std::to_array<SheetColumn>({{"item"}, {"type", false}, {"price"}});
constexpr auto fabrics = std::to_array<std::string_view>({"infiniband", "roce", "efa", "tcp"});

Item parse_item(std::string_view text, const Location& where) {
  for (const auto& [name, item] : item_names) {
    for (const std::string_view ending : {"", "s", "es"}) {
      if (same_name(fmt::format("{}{}", name, ending), text)) return item;
    }
  }
  std::vector<std::string_view> choices = names_in(item_names);
  choices.insert(choices.end(), {"currency", "years"});
  refuse_unknown("item", text, choices, where);
}

std::string parse_speed(std::string_view text, const Location& where) {
  if (text.empty()) return "";
  if (std::isdigit(static_cast<unsigned char>(text.front())) == 0) {
    throw InputError{where, fmt::format("'{}' is no type; give a speed such as 400Gb/s, a fabric ({}), or both", text,
                                        fmt::join(fabrics, ", "))};
  }
  // Vendors write "400G" and "400GbE".
  for (const std::string_view unit : {"G", "GbE"}) {
    const std::size_t digits = text.size() - std::min(unit.size(), text.size());
    if (same_name(text.substr(digits), unit)) return parse_speed(fmt::format("{}Gb/s", text.substr(0, digits)), where);
  }
  return type_of(parse_rate(text, where));
}

std::string parse_type(Item item, std::string_view text, const Location& where) {
  if (text.empty() || same_name(text, "any")) return "";
  std::string words{text};
  if (!goes_by_speed(item)) return words;
  for (const std::string_view fabric : fabrics) {
    if (!boost::istarts_with(words, fabric) && !boost::iends_with(words, fabric)) continue;
    return type_of(fabric, parse_speed(boost::trim_copy(boost::ierase_first_copy(words, fabric)), where));
  }
  return parse_speed(words, where);
}

class ListBuilder {
 public:
  void add(std::string_view name, std::string_view type, std::string_view value, const Location& where) {
    if (same_name(name, "currency")) {
      use_currency(boost::to_upper_copy(std::string{value}), where);
    } else if (same_name(name, "version")) {
      check_file_version(value, where);
    } else if (same_name(name, "years")) {
      list_.years = parse_positive(boost::replace_first_copy(std::string{value}, ",", "."), "years", where);
    } else {
      const Item item = parse_item(name, where);
      const Money money = parse_money(value, where);
      use_currency(money.currency, where);
      add_price({item, parse_type(item, type, where), money.amount}, where);
    }
  }

  PriceList finish(const std::string& source) {
    if (list_.prices.empty()) throw InputError{{source}, "the list has no prices"};
    return std::move(list_);
  }

 private:
  void use_currency(const std::string& currency, const Location& where) {
    if (currency.empty()) return;
    if (list_.currency.empty()) list_.currency = currency;
    // "$" goes with both USD and CAD, and those don't go with each other.
    for (const std::string& earlier : currencies_) {
      if (!same_currency(earlier, currency))
        throw InputError{where, fmt::format("the list mixes {} and {}; use one currency", earlier, currency)};
    }
    currencies_.insert(currency);
  }

  void add_price(Price price, const Location& where) {
    const auto is_same = [&](const Price& other) {
      return other.item == price.item && same_name(other.type, price.type);
    };
    if (std::ranges::any_of(list_.prices, is_same)) {
      throw InputError{where, fmt::format("{} of type {} has a price already", name_of(item_names, price.item),
                                          price.type.empty() ? "any" : price.type)};
    }
    list_.prices.push_back(std::move(price));
  }

  PriceList list_;
  std::set<std::string> currencies_;
};

void read_sheet(std::string_view text, const std::string& source, ListBuilder& builder) {
  Sheet sheet{text, columns, source};
  while (sheet.next_row()) builder.add(sheet.cell(0), sheet.cell(1), sheet.cell(2), sheet.where());
}

void read_yaml(std::string_view text, const std::string& source, ListBuilder& builder) {
  yaml::Reader reader;
  yaml::Value root = reader.parse(text, source);
  if (root.shape != yaml::Shape::map)
    throw InputError{root.where(), "a price list is YAML, with lines such as 'switch: 30000', or a file named *.csv"};
  take_version(root);
  for (const yaml::Value& item : root.entries()) {
    if (item.shape != yaml::Shape::map) {
      builder.add(*item.key.text, "", item.text(), item.key.where());
      continue;
    }
    for (const yaml::Value& type : item.entries()) {
      if (type.shape == yaml::Shape::null) {
        throw InputError{type.key.where(), fmt::format("'{}' has no price; between braces, a price with a comma in it "
                                                       "needs quotes",
                                                       *type.key.text)};
      }
      builder.add(*item.key.text, *type.key.text, type.text(), type.key.where());
    }
  }
}

}  // namespace

PriceList load_price_list(const std::string& path) {
  return parse_price_list(read_text_file(path, largest_file), path);
}

PriceList parse_price_list(std::string_view text, const std::string& source) {
  const std::string extension = boost::to_lower_copy(std::filesystem::path{source}.extension().string());
  const bool is_sheet = extension == ".csv" || extension == ".tsv" || extension == ".txt" ||
                        (extension.empty() && text.find(':') == std::string_view::npos);
  ListBuilder builder;
  (is_sheet ? read_sheet : read_yaml)(text, source, builder);
  return builder.finish(source);
}

}  // namespace collsim
