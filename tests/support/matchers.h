// Matchers that the tests of every layer share.
#pragma once

#include <cmath>
#include <ostream>
#include <string>

#include <gmock/gmock.h>

#include "sim/core/error.h"
#include "sim/core/units.h"

namespace collsim {

template <typename Unit>
void PrintTo(Quantity<Unit> quantity, std::ostream* out) {
  out->precision(15);
  *out << quantity.value();
}

/// A size, time or rate within a relative tolerance of `expected`.
template <typename Unit>
auto IsCloseTo(Quantity<Unit> expected, double tolerance = 1e-9) {
  return testing::Property(&Quantity<Unit>::value,
                           testing::DoubleNear(expected.value(), tolerance * std::abs(expected.value())));
}

/// A callable that throws an InputError whose message has all of `parts`.
template <typename... Parts>
auto is_refused_with(const Parts&... parts) {
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(std::string{parts})...));
}

}  // namespace collsim
