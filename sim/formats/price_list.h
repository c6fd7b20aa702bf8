// Reads a price list. Bad input gets an InputError.
#pragma once

#include <string>
#include <string_view>

#include "sim/topology/inventory.h"

namespace collsim {

PriceList load_price_list(const std::string& path);

/// A `source` that ends in .csv, .tsv or .txt is a sheet with the columns item, type and price. So is a pipe with no
/// colon in it. Any other is YAML.
PriceList parse_price_list(std::string_view text, const std::string& source);

}  // namespace collsim
