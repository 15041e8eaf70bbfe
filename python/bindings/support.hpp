#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <cstring>
#include <exception>
#include <functional>
#include <memory>
#include <span>

#include "trajudge/base/error.hpp"
#include "trajudge/base/function_ref.hpp"
#include "trajudge/base/parameters.hpp"
#include "trajudge/base/warnings.hpp"
#include "trajudge/report/figures.hpp"

// What all bindings share. They trust the Python layer to have checked the shapes of arrays.
namespace trajudge::python {

namespace nb = nanobind;

using Path = std::filesystem::path;

/// Parameter files, and then "key=value" overrides.
using Parameters = std::pair<std::vector<Path>, std::vector<std::string>>;

template <class Number>
using ArrayOf = nb::ndarray<const Number, nb::c_contig, nb::device::cpu>;
using Array = ArrayOf<double>;

template <class Number>
std::span<const Number> span_of(const ArrayOf<Number>& array) {
  return {array.data(), array.size()};
}

/// Copies the rows of `array` into structs of that many doubles, such as Point2.
template <class Row>
std::vector<Row> rows_of(const Array& array) {
  static_assert(std::is_trivially_copyable_v<Row> && sizeof(Row) % sizeof(double) == 0);
  std::vector<Row> rows(array.nbytes() / sizeof(Row));
  if (!rows.empty())
    std::memcpy(static_cast<void*>(rows.data()), array.data(), rows.size() * sizeof(Row));
  return rows;
}

/// The same for an array of one row.
template <class Row>
Row row_of(const Array& array) {
  return rows_of<Row>(array).at(0);
}

/// A NumPy array that takes over the memory of `items`, which are `Number`s or structs of them.
template <class Number = double, class Item>
nb::object to_numpy(std::vector<Item> items, std::initializer_list<std::size_t> shape) {
  using Items = std::vector<Item>;
  auto* const kept = new Items(std::move(items));
  const nb::capsule owner(kept, [](void* owned) noexcept { delete static_cast<Items*>(owned); });
  return nb::ndarray<nb::numpy, Number>(kept->data(), shape, owner).cast();
}

template <class Number>
nb::object to_numpy(std::vector<Number> numbers) {
  const std::size_t size = numbers.size();
  return to_numpy<Number>(std::move(numbers), {size});
}

/// A row for each struct of doubles.
template <class Row>
nb::object rows_to_numpy(std::vector<Row> rows) {
  const std::size_t count = rows.size();
  return to_numpy(std::move(rows), {count, sizeof(Row) / sizeof(double)});
}

[[noreturn]] void refuse_type(const char* name, nb::handle given);

/// Sets `value` from a keyword argument unless that is absent or None. Raises TypeError, naming it.
template <class Value>
void read_option(const nb::dict& options, const char* name, Value& value) {
  const nb::object given = options.get(name, nb::none());
  if (!given.is_none() && !nb::try_cast(given, value)) refuse_type(name, given);
}

template <class Value>
Value option(const nb::dict& options, const char* name) {
  Value value{};
  read_option(options, name, value);
  return value;
}

inline nb::bytes to_bytes(std::string_view text) { return nb::bytes(text.data(), text.size()); }

/// Bytes that are not UTF-8 become U+FFFD: names in users' files may be anything.
nb::str to_text(std::string_view bytes);

nb::dict to_dict(const ParameterTree& parameters);
nb::dict to_dict(const report::Figures& figures);

/// Raises each message as a Python warning.
void warn(const Warnings& warnings);

/// What work that runs without the GIL can tell Python.
class Call {
 public:
  Warnings warnings;

  /// Throws if the user has pressed Ctrl-C, and from then on. It is cheap enough to call for every
  /// cycle, as it looks only now and then unless a signal is known to have come.
  void poll(bool signalled = false);

  void throw_if_interrupted() const {
    if (interruption_) std::rethrow_exception(interruption_);
  }

 private:
  std::chrono::steady_clock::time_point last_poll_ = std::chrono::steady_clock::now();
  std::exception_ptr interruption_;
};

/// Runs `work`, which must touch no Python object, open to Ctrl-C. Its warnings come before any
/// error.
void without_gil(FunctionRef<void(Call&)> work);

/// A Python object that may be copied and dropped without the GIL.
using SharedObject = std::shared_ptr<const nb::object>;
SharedObject share(nb::handle object);

/// A part of a result that is costly to convert and seldom read: Python calls it if it is.
struct Deferred {
  std::function<nb::object()> make;
};

// Each adds one part to the module.
void bind_evaluation(nb::module_& module);
void bind_files(nb::module_& module);
void bind_inspection(nb::module_& module);
void bind_many_logs(nb::module_& module);
void bind_oscillation(nb::module_& module);
void bind_planning(nb::module_& module);
void bind_ranking(nb::module_& module);
void bind_ranking_jobs(nb::module_& module);
void bind_smoothing(nb::module_& module);
void bind_smoothness_tasks(nb::module_& module);
void bind_trajectories(nb::module_& module);

}  // namespace trajudge::python
