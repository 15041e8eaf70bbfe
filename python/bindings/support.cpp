#include "support.hpp"

#include <nanobind/stl/variant.h>

#include "base/interruption.hpp"

namespace trajudge::python {

void refuse_type(const char* name, nb::handle given) {
  nb::raise_type_error("%s: cannot use %s", name, nb::repr(given).c_str());
}

nb::str to_text(std::string_view bytes) {
  PyObject* const text =
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "replace");
  if (text == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(text);
}

nb::dict to_dict(const ParameterTree& parameters) {
  nb::dict values;
  for (const auto& [key, entry] : parameters.entries()) values[to_text(key)] = entry.value;
  return values;
}

nb::dict to_dict(const report::Figures& figures) {
  nb::dict values;
  for (const report::Figure& figure : figures) values[to_text(figure.key)] = figure.value;
  return values;
}

void warn(const Warnings& warnings) {
  for (const std::string& message : warnings.messages()) {
    nb::module_::import_("trajudge.errors").attr("warn")(to_text(message));
  }
}

void Call::poll(bool signalled) {
  throw_if_interrupted();
  // Taking the GIL from a busy thread can cost 5 ms, so it is done seldom.
  constexpr std::chrono::milliseconds interval(100);
  const auto now = std::chrono::steady_clock::now();
  if (!signalled && now - last_poll_ < interval) return;
  last_poll_ = now;
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) interruption_ = std::make_exception_ptr(nb::python_error());
  throw_if_interrupted();
}

void without_gil(FunctionRef<void(Call&)> work) {
  Call call;
  const auto poll = [&](bool signalled) { call.poll(signalled); };
  try {
    const nb::gil_scoped_release released;
    const InterruptionScope scope(poll);
    work(call);
  } catch (const Error&) {
    // The work may have taken the interruption for a fault of the file that it was reading.
    call.throw_if_interrupted();
    warn(call.warnings);
    throw;
  }
  call.throw_if_interrupted();
  warn(call.warnings);
}

SharedObject share(nb::handle object) {
  return {new nb::object(nb::borrow(object)), [](const nb::object* shared) {
            const nb::gil_scoped_acquire gil;
            delete shared;
          }};
}

}  // namespace trajudge::python
