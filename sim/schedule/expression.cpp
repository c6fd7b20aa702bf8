#include "sim/schedule/expression.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace collsim {
namespace {

constexpr unsigned bit_of(Symbol symbol) { return 1U << static_cast<unsigned>(symbol); }

[[noreturn]] void refuse_divisor() { throw std::logic_error{"a schedule divides by a number that is not above 0"}; }

inline std::int64_t divide_down(std::int64_t a, std::int64_t b) {
  if (b <= 0) refuse_divisor();
  if (0 <= a && a < b) return 0;  // Most indexes don't wrap, and dividing is slow.
  return a / b - (a % b < 0 ? 1 : 0);
}

Interval hull(std::initializer_list<std::int64_t> values) { return {std::min(values), std::max(values)}; }

}  // namespace

struct Table::Contents {
  std::vector<std::int64_t> values;
  Interval range;
};

struct Expr::Node {
  Operator op = Operator::symbol;
  Expr a;
  Expr b;
  Expr c;
  Symbol symbol = Symbol::self;
  std::shared_ptr<const Table::Contents> table;
  unsigned symbols_used = 0;
};

Expr::Expr(Symbol symbol) : Expr{Node{.symbol = symbol, .symbols_used = bit_of(symbol)}} {}

Expr::Expr(Node node) {
  for (const Expr* operand : {&node.a, &node.b, &node.c}) {
    if (operand->node_) node.symbols_used |= operand->node_->symbols_used;
  }
  node_ = std::make_shared<const Node>(std::move(node));
}

bool Expr::uses(Symbol symbol) const { return node_ && (node_->symbols_used & bit_of(symbol)) != 0; }

[[gnu::always_inline]] inline std::int64_t Expr::apply(Operator op, std::int64_t a, std::int64_t b) {
  switch (op) {
    case Operator::plus: return a + b;
    case Operator::minus: return a - b;
    case Operator::times: return a * b;
    case Operator::divide: return divide_down(a, b);
    case Operator::modulo: return a - b * divide_down(a, b);
    case Operator::exclusive_or: return a ^ b;
    case Operator::less: return a < b ? 1 : 0;
    case Operator::equal: return a == b ? 1 : 0;
    default: return std::min(a, b);
  }
}

Interval Expr::apply(Operator op, Interval a, Interval b) {
  switch (op) {
    case Operator::modulo: return a.low >= 0 && a.high < b.low ? a : Interval{0, b.high - 1};
    case Operator::less:
    case Operator::equal: return {0, 1};
    case Operator::exclusive_or: {
      const auto largest = static_cast<std::uint64_t>(std::max({a.high, b.high, -a.low, -b.low}));
      const auto power = static_cast<std::int64_t>(std::bit_ceil(largest + 1));
      return {a.low < 0 || b.low < 0 ? -power : 0, power - 1};
    }
    case Operator::divide: b = {std::max<std::int64_t>(b.low, 1), std::max<std::int64_t>(b.high, 1)}; break;
    default: break;
  }
  // The rest are monotonic in each operand, so their extremes lie at the corners.
  return hull({apply(op, a.low, b.low), apply(op, a.low, b.high), apply(op, a.high, b.low), apply(op, a.high, b.high)});
}

std::int64_t Expr::evaluate_node(const Bindings& bindings) const {
  const Node& node = *node_;
  // Most operands are a symbol or a constant, which need no call.
  const auto value_of = [&](const Expr& operand) {
    if (!operand.node_) return operand.offset_;
    const Node& inner = *operand.node_;
    return operand.offset_ + (inner.op == Operator::symbol ? bindings[inner.symbol] : operand.evaluate_node(bindings));
  };
  switch (node.op) {
    case Operator::symbol: return bindings[node.symbol];
    case Operator::choose: return value_of(value_of(node.a) != 0 ? node.b : node.c);
    case Operator::lookup: return node.table->values.at(value_of(node.a));
    default: return apply(node.op, value_of(node.a), value_of(node.b));
  }
}

Interval Expr::bounds(const PerSymbol<Interval>& symbols) const {
  const auto node_bounds = [&]() -> Interval {
    if (!node_) return {};
    if (node_->op == Operator::symbol) return symbols[node_->symbol];
    if (node_->op == Operator::lookup) return node_->table->range;
    const Interval b = node_->b.bounds(symbols);
    if (node_->op != Operator::choose) return apply(node_->op, node_->a.bounds(symbols), b);
    const Interval c = node_->c.bounds(symbols);
    return hull({b.low, b.high, c.low, c.high});
  }();
  return {node_bounds.low + offset_, node_bounds.high + offset_};
}

Expr Expr::with(const Replacements& replacements) const {
  const auto used = std::ranges::find_if(replacements, [&](const auto& row) { return uses(row.first); });
  if (used == replacements.end()) return *this;
  if (node_->op == Operator::symbol) return used->second + offset_;

  const Expr a = node_->a.with(replacements);
  if (node_->op == Operator::lookup) return Expr{Node{.op = Operator::lookup, .a = a, .table = node_->table}} + offset_;
  const Expr b = node_->b.with(replacements);
  if (node_->op == Operator::choose) return choose(a, b, node_->c.with(replacements)) + offset_;
  return combine(node_->op, a, b) + offset_;
}

Expr Expr::combine(Operator op, const Expr& a, const Expr& b) {
  if (!a.node_ && !b.node_) return apply(op, a.offset_, b.offset_);
  const bool by_one = !b.node_ && b.offset_ == 1;
  if (by_one && (op == Operator::times || op == Operator::divide)) return a;
  if (by_one && op == Operator::modulo) return 0;
  return Expr{Node{.op = op, .a = a, .b = b}};
}

Expr operator+(const Expr& a, const Expr& b) {
  if (a.node_ && b.node_) return Expr::combine(Expr::Operator::plus, a, b);
  Expr sum = a.node_ ? a : b;
  sum.offset_ = a.offset_ + b.offset_;
  return sum;
}

Expr operator-(const Expr& a, const Expr& b) {
  return b.node_ ? Expr::combine(Expr::Operator::minus, a, b) : a + -b.offset_;
}

Expr equal(const Expr& a, const Expr& b) { return Expr::combine(Expr::Operator::equal, a, b); }

Expr smaller(const Expr& a, const Expr& b) { return Expr::combine(Expr::Operator::smaller, a, b); }

Expr choose(const Expr& condition, const Expr& if_so, const Expr& if_not) {
  if (!condition.node_) return condition.offset_ != 0 ? if_so : if_not;
  return Expr{Expr::Node{.op = Expr::Operator::choose, .a = condition, .b = if_so, .c = if_not}};
}

Table::Table(std::vector<std::int64_t> values) {
  const Interval range = values.empty() ? Interval{} : Interval{std::ranges::min(values), std::ranges::max(values)};
  contents_ = std::make_shared<const Contents>(Contents{std::move(values), range});
}

Expr Table::operator[](const Expr& index) const {
  return Expr{Expr::Node{.op = Expr::Operator::lookup, .a = index, .table = contents_}};
}

}  // namespace collsim
