// Whole-number expressions in a few symbols. They let one line of a schedule speak for every rank and every round.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace collsim {

enum class Symbol : std::uint8_t {
  self,    ///< The member that runs the step.
  peer,    ///< The member at the other end of the transfer.
  round,   ///< The index of the enclosing repeat.
  branch,  ///< The index among the peers of one send.
  item,    ///< The index among the slots of one transfer.
};
inline constexpr int symbol_count = 5;

/// One value for each symbol.
template <typename Value>
struct PerSymbol {
  Value self{};
  Value peer{};
  Value round{};
  Value branch{};
  Value item{};

  const Value& operator[](Symbol symbol) const {
    constexpr std::array<Value PerSymbol::*, symbol_count> fields{&PerSymbol::self, &PerSymbol::peer, &PerSymbol::round,
                                                                  &PerSymbol::branch, &PerSymbol::item};
    return this->*fields[static_cast<int>(symbol)];
  }
};

using Bindings = PerSymbol<std::int64_t>;

/// The whole numbers from `low` to `high`, both included.
struct Interval {
  std::int64_t low = 0;
  std::int64_t high = 0;

  bool overlaps(const Interval& other) const { return low <= other.high && other.low <= high; }
};

/// An immutable expression, cheap to copy. Division rounds down and `%` is never negative, so `(self - 1) % p` wraps
/// as a ring does. A comparison gives 1 or 0.
class Expr {
 public:
  Expr(std::int64_t constant = 0) : offset_{constant} {}
  explicit Expr(Symbol symbol);

  std::int64_t evaluate(const Bindings& bindings) const { return node_ ? offset_ + evaluate_node(bindings) : offset_; }
  bool uses(Symbol symbol) const;
  /// An interval that holds every value that the expression takes while each symbol stays in its own.
  Interval bounds(const PerSymbol<Interval>& symbols) const;

  using Replacements = std::vector<std::pair<Symbol, Expr>>;
  /// Replaces all the listed symbols at once.
  Expr with(const Replacements& replacements) const;

  friend Expr operator+(const Expr& a, const Expr& b);
  friend Expr operator-(const Expr& a, const Expr& b);
  friend Expr operator*(const Expr& a, const Expr& b) { return combine(Operator::times, a, b); }
  friend Expr operator/(const Expr& a, const Expr& b) { return combine(Operator::divide, a, b); }
  friend Expr operator%(const Expr& a, const Expr& b) { return combine(Operator::modulo, a, b); }
  friend Expr operator^(const Expr& a, const Expr& b) { return combine(Operator::exclusive_or, a, b); }
  friend Expr operator<(const Expr& a, const Expr& b) { return combine(Operator::less, a, b); }
  friend Expr operator>=(const Expr& a, const Expr& b) { return b < a + 1; }
  friend Expr equal(const Expr& a, const Expr& b);
  friend Expr smaller(const Expr& a, const Expr& b);
  friend Expr choose(const Expr& condition, const Expr& if_so, const Expr& if_not);
  friend class Table;

 private:
  enum class Operator : std::uint8_t {
    symbol,
    plus,
    minus,
    times,
    divide,
    modulo,
    exclusive_or,
    less,
    equal,
    smaller,
    choose,
    lookup
  };
  struct Node;

  explicit Expr(Node node);
  static Expr combine(Operator op, const Expr& a, const Expr& b);
  static std::int64_t apply(Operator op, std::int64_t a, std::int64_t b);
  static Interval apply(Operator op, Interval a, Interval b);
  std::int64_t evaluate_node(const Bindings& bindings) const;

  // The value is the node's plus the offset, so a constant needs no memory of its own.
  std::shared_ptr<const Node> node_;
  std::int64_t offset_ = 0;
};

Expr equal(const Expr& a, const Expr& b);
Expr smaller(const Expr& a, const Expr& b);
/// `if_so` where `condition` is not 0, and `if_not` elsewhere. Only the one chosen is evaluated.
Expr choose(const Expr& condition, const Expr& if_so, const Expr& if_not);

/// Numbers that no formula gives, such as each member's parent in a tree: `parent[self]`.
class Table {
 public:
  explicit Table(std::vector<std::int64_t> values);
  explicit Table(const std::vector<int>& values) : Table{std::vector<std::int64_t>(values.begin(), values.end())} {}

  Expr operator[](const Expr& index) const;

 private:
  friend class Expr;
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

/// The symbols as expressions. A file of patterns starts with `using namespace symbols`.
namespace symbols {
inline const Expr self{Symbol::self};
inline const Expr peer{Symbol::peer};
inline const Expr round{Symbol::round};
inline const Expr branch{Symbol::branch};
inline const Expr item{Symbol::item};
}  // namespace symbols

}  // namespace collsim
