#include "sim/formats/money.h"

#include <algorithm>
#include <array>
#include <regex>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "sim/core/quantity_text.h"

namespace collsim {
namespace {

constexpr std::size_t longest_amount = 64;

constexpr auto codes_of_signs =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"$", "USD CAD AUD NZD SGD HKD TWD MXN US$"},
                                                                  {"US$", "USD"},
                                                                  {"€", "EUR"},
                                                                  {"£", "GBP"},
                                                                  {"¥", "JPY CNY RMB"},
                                                                  {"₹", "INR"}});

[[noreturn]] void refuse(std::string_view text, const Location& where) {
  throw InputError{where, fmt::format("'{}' is no price; write it like 1500, $1,500.00 or 25k", text)};
}

/// With no marks for thousands, and a point before any decimals.
std::string plain_number(const std::string& number, bool is_scaled, std::string_view text, const Location& where) {
  static const std::regex doubtful{R"([1-9]\d{0,2}([.,])\d{3})"};
  static const std::regex grouped{R"(([1-9]\d{0,2}([.,' ])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?)"};
  static const std::regex ungrouped{R"(\d*[.,]?\d+(E[+-]?\d+)?)"};
  std::smatch parts;
  if (std::regex_match(number, parts, doubtful)) {
    // Prices are not written to three decimals, so "1,500" is safe; but programs do write "1.500", and people "1.250M".
    const bool has_point = parts[1] == ".";
    if (has_point && is_scaled) return number;
    if (has_point || is_scaled) {
      throw InputError{where, fmt::format("price '{}' is ambiguous, as '{}' may mark decimals or thousands; write "
                                          "plain digits, like 1500",
                                          text, parts.str(1))};
    }
  }
  if (std::regex_match(number, parts, grouped))
    return boost::replace_all_copy(parts.str(1), parts.str(2), "") +
           (parts[3].matched ? fmt::format(".{}", parts.str(3)) : "");
  if (!std::regex_match(number, ungrouped)) refuse(text, where);
  return boost::replace_all_copy(number, ",", ".");
}

}  // namespace

Money parse_money(std::string_view text, const Location& where) {
  static const std::string currency = R"((US\$|\$|€|£|¥|₹|[A-Z]{3})?)";
  static const std::regex shape{fmt::format(R"( *{0} *([\d.,' ]*\d(?:E[+-]?\d+)?) *(K|M)? *{0} *)", currency)};
  std::string tidy = boost::to_upper_copy(std::string{text});
  boost::replace_all(tidy, "’", "'");
  std::smatch parts;
  if (tidy.size() > longest_amount || !std::regex_match(tidy, parts, shape)) refuse(text, where);

  const std::string number = plain_number(parts.str(2), parts[3].matched, text, where);
  const bool is_free = number.find_first_not_of("0.") == std::string::npos;
  double amount = is_free ? 0 : parse_positive(number, "the price", where);
  if (parts[3].matched) amount *= parts[3] == "K" ? 1e3 : 1e6;
  return {amount, parts.str(parts[4].matched ? 4 : 1)};
}

bool same_currency(std::string_view a, std::string_view b) {
  return a == b || std::ranges::any_of(codes_of_signs, [&](const auto& sign) {
           return (sign.first == a && sign.second.find(b) != std::string_view::npos) ||
                  (sign.first == b && sign.second.find(a) != std::string_view::npos);
         });
}

}  // namespace collsim
