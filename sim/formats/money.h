// Amounts of money as people write them.
#pragma once

#include <string>
#include <string_view>

#include "sim/core/error.h"

namespace collsim {

struct Money {
  double amount = 0;
  std::string currency;  ///< A sign or a code, in capitals; empty if none is written.
};

/// "1500", "$1,500.00", "1.500,00 €", "USD 25k", "1.2M". Refuses "1.500", which may be either of two amounts.
Money parse_money(std::string_view text, const Location& where);

/// Whether two signs or codes can mean one currency, as "$" and "USD" can.
bool same_currency(std::string_view a, std::string_view b);

}  // namespace collsim
