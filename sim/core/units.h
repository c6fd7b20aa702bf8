// Sizes, times and rates as types, so that adding a size to a time does not compile.
#pragma once

#include <limits>

namespace collsim {

/// A real number of some base unit: bytes, seconds, or bytes a second.
template <typename Unit>
class Quantity {
 public:
  constexpr Quantity() = default;
  constexpr explicit Quantity(double value) : value_{value} {}
  static constexpr Quantity infinite() { return Quantity{std::numeric_limits<double>::infinity()}; }

  /// The number of base units.
  constexpr double value() const { return value_; }

  friend constexpr bool operator==(Quantity a, Quantity b) { return a.value_ == b.value_; }
  friend constexpr bool operator<(Quantity a, Quantity b) { return a.value_ < b.value_; }
  friend constexpr bool operator>(Quantity a, Quantity b) { return a.value_ > b.value_; }
  friend constexpr bool operator<=(Quantity a, Quantity b) { return a.value_ <= b.value_; }
  friend constexpr bool operator>=(Quantity a, Quantity b) { return a.value_ >= b.value_; }

  friend constexpr Quantity operator+(Quantity a, Quantity b) { return Quantity{a.value_ + b.value_}; }
  friend constexpr Quantity operator-(Quantity a, Quantity b) { return Quantity{a.value_ - b.value_}; }
  friend constexpr Quantity operator*(Quantity a, double factor) { return Quantity{a.value_ * factor}; }
  friend constexpr Quantity operator*(double factor, Quantity a) { return a * factor; }
  friend constexpr Quantity operator/(Quantity a, double divisor) { return Quantity{a.value_ / divisor}; }
  friend constexpr double operator/(Quantity a, Quantity b) { return a.value_ / b.value_; }
  constexpr Quantity& operator+=(Quantity other) { return *this = *this + other; }
  constexpr Quantity& operator-=(Quantity other) { return *this = *this - other; }

 private:
  double value_ = 0;
};

/// Not a whole number: a rank's share of N bytes is exactly N/n.
using Bytes = Quantity<struct ByteUnit>;
using Duration = Quantity<struct SecondUnit>;
/// Always in one direction.
using Bandwidth = Quantity<struct BytePerSecondUnit>;

constexpr Duration operator/(Bytes size, Bandwidth rate) { return Duration{size.value() / rate.value()}; }
constexpr Bandwidth operator/(Bytes size, Duration time) { return Bandwidth{size.value() / time.value()}; }
constexpr Bytes operator*(Bandwidth rate, Duration time) { return Bytes{rate.value() * time.value()}; }

constexpr double in_microseconds(Duration time) { return time.value() * 1e6; }
constexpr double in_gigabytes_per_second(Bandwidth rate) { return rate.value() / 1e9; }

// Sizes are binary, as in nccl-tests; rates are decimal.
constexpr Bytes operator""_B(unsigned long long n) { return Bytes{static_cast<double>(n)}; }
constexpr Bytes operator""_KiB(unsigned long long n) { return Bytes{static_cast<double>(n) * 0x1p10}; }
constexpr Bytes operator""_MiB(unsigned long long n) { return Bytes{static_cast<double>(n) * 0x1p20}; }
constexpr Bytes operator""_GiB(unsigned long long n) { return Bytes{static_cast<double>(n) * 0x1p30}; }
constexpr Duration operator""_ns(unsigned long long n) { return Duration{static_cast<double>(n) / 1e9}; }
constexpr Duration operator""_us(unsigned long long n) { return Duration{static_cast<double>(n) / 1e6}; }
constexpr Duration operator""_ms(unsigned long long n) { return Duration{static_cast<double>(n) / 1e3}; }
constexpr Bandwidth operator""_GBps(unsigned long long n) { return Bandwidth{static_cast<double>(n) * 1e9}; }
constexpr Bandwidth operator""_Gbps(unsigned long long n) { return Bandwidth{static_cast<double>(n) * 1e9 / 8}; }

}  // namespace collsim
