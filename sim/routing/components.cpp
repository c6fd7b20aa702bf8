#include "sim/routing/components.h"

#include <vector>

#include <boost/pending/disjoint_sets.hpp>

namespace collsim {

struct Components::Sets : boost::disjoint_sets_with_storage<> {
  using disjoint_sets_with_storage::disjoint_sets_with_storage;
};

Components::Components(std::size_t count) : sets_{std::make_unique<Sets>(count)}, count_{count} {}
Components::~Components() = default;

void Components::join(int a, int b) { sets_->union_set(a, b); }
int Components::leader(int member) { return sets_->find_set(member); }

Lists<int> Components::split(std::span<const int> members) {
  constexpr int unnumbered = -1;
  std::vector<int> number_of_leader(count_, unnumbered);
  std::vector<int> numbers;
  numbers.reserve(members.size());
  int sets = 0;
  for (const int member : members) {
    int& number = number_of_leader[leader(member)];
    if (number == unnumbered) number = sets++;
    numbers.push_back(number);
  }
  return {static_cast<std::size_t>(sets), [&](const auto& add) {
            for (std::size_t i = 0; i < members.size(); ++i) add(numbers[i], members[i]);
          }};
}

}  // namespace collsim
