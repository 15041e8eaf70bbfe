#include <cstdlib>

#include "support.hpp"

namespace trajudge::python {
namespace {

void translate_error(const std::exception_ptr& exception, void* python_class) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    PyErr_SetObject(static_cast<PyObject*>(python_class), to_text(error.what()).ptr());
  }
}

/// Until glibc has seen a large block freed, it hands freed memory straight back to the system,
/// and each large call then spends half its time on page faults. Any such array has this effect.
void free_a_large_block() {
  constexpr std::size_t largest_that_counts = 31U << 20U;
  void* volatile block = std::malloc(largest_that_counts);
  std::free(block);
}

void bind(nb::module_& module) {
  free_a_large_block();
  // A notebook's variables often outlive the interpreter, and that is no fault.
  nb::set_leak_warnings(false);
  nb::object error = nb::module_::import_("trajudge.errors").attr("Error");
  nb::register_exception_translator(translate_error, error.release().ptr());
  module.attr("version") = TRAJUDGE_VERSION;

  nb::class_<Deferred>(module, "Deferred").def("__call__", [](const Deferred& part) {
    return part.make();
  });
  bind_evaluation(module);
  bind_files(module);
  bind_inspection(module);
  bind_many_logs(module);
  bind_oscillation(module);
  bind_planning(module);
  bind_ranking(module);
  bind_ranking_jobs(module);
  bind_smoothing(module);
  bind_smoothness_tasks(module);
  bind_trajectories(module);
}

}  // namespace
}  // namespace trajudge::python

NB_MODULE(_core, module) { trajudge::python::bind(module); }
