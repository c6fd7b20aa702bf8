#include "python/tree.h"

#include <deque>
#include <utility>

#include <fmt/core.h>
#include <pybind11/pybind11.h>

namespace collsim::python {
namespace {

namespace py = pybind11;

/// No topology file is half as deep, and a list that holds itself ends here.
constexpr int deepest = 32;

class Tree {
 public:
  Tree(py::handle keys, std::string name) : name_{std::move(name)}, root_{value_of(keys, &name_, 0)} {}
  const yaml::Value& root() const { return root_; }

 private:
  const std::string* keep(std::string text) { return &strings_.emplace_back(std::move(text)); }
  const std::string* text_of(py::handle object) { return keep(py::str{object}); }

  const std::string* source_of(const py::dict& entries, const std::string* outer) {
    if (entries.contains("between") && py::isinstance<py::sequence>(entries["between"])) {
      const py::sequence ends = entries["between"];
      if (ends.size() == 2)
        return keep(fmt::format("{}, the link between {} and {}", name_, std::string{py::str{ends[0]}},
                                std::string{py::str{ends[1]}}));
    }
    return entries.contains("name")
               ? keep(fmt::format("{}, the device {}", name_, std::string{py::str{entries["name"]}}))
               : outer;
  }

  yaml::Value map_of(const py::dict& entries, const std::string* source, int depth) {
    if (depth > 0) source = source_of(entries, source);
    yaml::Value map{.word = {&no_text_, source}, .shape = yaml::Shape::map};
    map.children.reserve(entries.size());
    for (const auto& [key, entry] : entries)
      map.children.emplace_back(value_of(entry, source, depth + 1)).key = {text_of(key), source};
    return map;
  }

  yaml::Value value_of(py::handle object, const std::string* source, int depth) {
    if (depth > deepest) throw InputError{{*source}, fmt::format("it is nested deeper than the limit of {}", deepest)};
    if (object.is_none()) return {.word = {&no_text_, source}};
    if (py::isinstance<py::dict>(object)) return map_of(py::reinterpret_borrow<py::dict>(object), source, depth);
    if (py::isinstance<py::str>(object) || !py::isinstance<py::sequence>(object))
      return {.word = {text_of(object), source}, .shape = yaml::Shape::plain_scalar};
    yaml::Value list{.word = {&no_text_, source}, .shape = yaml::Shape::list};
    for (const py::handle item : object) list.children.push_back(value_of(item, source, depth + 1));
    return list;
  }

  std::string name_;
  std::string no_text_;
  std::deque<std::string> strings_;
  yaml::Value root_;
};

}  // namespace

std::shared_ptr<const yaml::Value> tree_of(py::handle keys, const std::string& name) {
  const auto tree = std::make_shared<const Tree>(keys, name);
  return {tree, &tree->root()};
}

}  // namespace collsim::python
