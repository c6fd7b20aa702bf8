// collsim._core: what the package needs of the C++. Text crosses as bytes, as a path or a name need not be UTF-8.
#include <exception>
#include <new>
#include <tuple>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "python/call.h"
#include "python/tree.h"
#include "sim/analysis/verify.h"
#include "tools/deliver.h"
#include "tools/output.h"

namespace collsim::python {
namespace {

namespace py = pybind11;

py::list command_tables() {
  py::list tables;
  for (const Command& command : commands()) {
    py::list options;
    for (const OptionGroup& group : command.option_groups) {
      for (const Option& option : group.options)
        options.append(py::make_tuple(option.name, option.value_name, option.help, option.repeatable));
    }
    tables.append(py::make_tuple(command.name, command.summary, command.details, command.operands, options));
  }
  return tables;
}

/// `ask(name, view)` gives the fields of a draft, or the reason why the algorithm does not apply, or None to stop.
Authors authors_behind(py::handle ask) {
  return [ask](const std::string& name, const std::shared_ptr<GroupView>& view) {
    const py::gil_scoped_acquire gil;
    const py::object reply = ask(name, view);
    if (reply.is_none()) throw Interrupted{};
    if (py::isinstance<py::str>(reply)) throw DoesNotApply{reply.cast<std::string>()};
    Draft draft;
    std::tie(draft.slots, draft.stages, draft.rows, draft.slot_lists) =
        reply.cast<std::tuple<int, int, std::string, std::vector<std::string>>>();
    return draft;
  };
}

py::tuple execute(Call& call, Errand& errand, py::handle ask) {
  {
    const py::gil_scoped_release others_may_run;
    call.execute(errand, authors_behind(ask));
  }
  const Answer& answer = call.answer();
  return py::make_tuple(py::bytes{answer.text}, py::bytes{answer.json}, answer.is_no);
}

py::bytes page(Call& call, Errand& errand, py::handle ask) {
  std::string text;
  {
    const py::gil_scoped_release others_may_run;
    text = call.page(errand, authors_behind(ask));
  }
  return text;
}

py::list messages_of(const Errand& errand) {
  py::list messages;
  for (const auto& [text, is_warning] : errand.messages) messages.append(py::make_tuple(py::bytes{text}, is_warning));
  return messages;
}

py::object path_of(GroupView& view, int from, int to) {
  const std::optional<PathSummary> path = view.path(from, to);
  if (!path) return py::none{};
  return py::make_tuple(path->capacity / 1_GBps, path->latency / 1_us, path->hops);
}

void set_error(const char* type, const std::exception& error) {
  const py::object text = py::bytes{error.what()}.attr("decode")("utf-8", "replace");
  PyErr_SetObject(py::module_::import("collsim._errors").attr(type).ptr(), text.ptr());
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
void translate(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const WrongSchedule& error) {
    set_error("WrongSchedule", error);
  } catch (const InputError& error) {
    set_error("InputError", error);
  } catch (const std::bad_alloc&) {
    PyErr_SetString(PyExc_MemoryError, out_of_memory);
  }
}

void define(py::module_& module) {
  py::register_local_exception_translator(translate);
  module.attr("version") = COLLSIM_VERSION;
  module.def("command_tables", command_tables);
  module.def("write_file", [](const std::string& path, std::string_view text) { OutputFile{path}.write(text); });

  py::class_<GroupView, std::shared_ptr<GroupView>>(module, "GroupView")
      .def("ranks", &GroupView::ranks)
      .def("node_of_each", &GroupView::node_of_each)
      .def("path", path_of)
      .def("neighbours", &GroupView::neighbours)
      .def("close", &GroupView::close);

  py::class_<Errand>(module, "Errand")
      .def(py::init())
      .def("stop", [](Errand& errand) { errand.progress.stop(); })
      .def("messages", messages_of);

  py::class_<Call>(module, "Call")
      .def(py::init<const std::string&, std::string>())
      .def("add_operand", &Call::add_operand)
      .def("add_option", &Call::add_option)
      .def("hold_topology",
           [](Call& call, const std::string& name, py::handle keys) { call.hold_topology(name, tree_of(keys, name)); })
      .def("hold_text", &Call::hold_text)
      .def("hold_algorithm", &Call::hold_algorithm)
      .def("execute", execute)
      .def("has_page", &Call::has_page)
      .def("page", page);
}

}  // namespace
}  // namespace collsim::python

PYBIND11_MODULE(_core, module) { collsim::python::define(module); }
