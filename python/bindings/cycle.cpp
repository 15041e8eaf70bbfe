#include "cycle.hpp"

namespace trajudge::python {
namespace {

std::string described(nb::handle value) { return nb::repr(value).c_str(); }

/// Of an array that the Python layer has converted, and keeps alive. A cycle has many small ones,
/// for which this is quicker than an nb::ndarray.
template <class Number>
std::span<const Number> numbers_of(const nb::object& array) {
  if (array.is_none()) return {};
  Py_buffer view;
  if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_SIMPLE) != 0) throw nb::python_error();
  const std::span numbers(static_cast<const Number*>(view.buf),
                          static_cast<std::size_t>(view.len) / sizeof(Number));
  PyBuffer_Release(&view);
  return numbers;
}

std::optional<RiskLevel> risk_of(nb::handle value) {
  if (value.is_none()) return std::nullopt;
  std::string_view name;
  double number = 0;
  if (nb::try_cast(value, name)) {
    if (const std::optional<RiskLevel> risk = parse_risk_level(name)) return risk;
  } else if (!nb::isinstance<nb::bool_>(value) && nb::try_cast(value, number)) {
    for (std::size_t level = 0; level < risk_level_names.size(); ++level) {
      if (number == static_cast<double>(level)) return static_cast<RiskLevel>(level);
    }
  }
  throw Error("risk: " + described(value) +
              " is no level; give safe, low_caution, high_caution, danger, fatal, or 0 to 4");
}

std::string_view generator_of(nb::handle value) {
  std::string_view name;
  if (value.is_none() || nb::try_cast(value, name)) return name;
  throw Error("generator: " + described(value) + " is no name; give strings");
}

/// Calls `store(index, convert(label))`. A list of one holds for all, and repeats convert once.
void for_each_label(const nb::list& labels, std::size_t count, auto convert, auto store) {
  const bool one_for_all = labels.size() == 1;
  PyObject* last = nullptr;
  decltype(convert(nb::handle())) converted{};
  for (std::size_t i = 0; i < count; ++i) {
    PyObject* const label =
        PyList_GetItem(labels.ptr(), one_for_all ? 0 : static_cast<Py_ssize_t>(i));
    if (label == nullptr) throw nb::python_error();
    if (label != last) converted = convert(label);
    last = label;
    store(i, converted);
  }
}

Shape shape_of(nb::handle object) {
  if (const nb::object length = object.attr("length"); !length.is_none()) {
    return Shape::box(nb::cast<double>(length), nb::cast<double>(object.attr("width")));
  }
  if (const nb::object radius = object.attr("radius"); !radius.is_none()) {
    return Shape::circle(nb::cast<double>(radius));
  }
  return Shape::polygon(rows_of<Point2>(nb::cast<Array>(object.attr("polygon"))));
}

}  // namespace

void CycleArguments::read(nb::handle cycle) {
  const auto column = [&](const char* name) { return numbers_of<double>(cycle.attr(name)); };
  const auto offsets = numbers_of<std::size_t>(cycle.attr("offsets"));
  const Stamp stamp = stamp_from_seconds(nb::cast<double>(cycle.attr("stamp")));
  info_.resize(offsets.size() - 1);
  read_labels(nb::cast<nb::list>(cycle.attr("risk")), nb::cast<nb::list>(cycle.attr("generator")),
              stamp);
  const std::span<const double> ages = column("age");
  for (std::size_t i = 0; i < ages.size(); ++i) info_[i].stamp -= stamp_from_seconds(ages[i]);
  candidates_ = {
      info_,
      offsets,
      {column("t"), column("x"), column("y"), column("yaw"), column("v"), column("v_lat")},
      nb::cast<bool>(cycle.attr("shared_times"))};

  scene_.ego.reset();
  if (const std::span<const double> ego = column("ego"); !ego.empty()) {
    const bool v_known = ego.size() > 3;
    scene_.ego = {ego[0], ego[1], ego[2], v_known ? ego[3] : 0, v_known};
  }
  scene_.speed_limit = nb::cast<std::optional<double>>(cycle.attr("speed_limit"));
  scene_.objects = nullptr;
  if (const nb::object objects = cycle.attr("objects"); !objects.is_none()) {
    read_objects(nb::cast<nb::list>(objects), stamp);
    scene_.objects = &objects_;
  }
}

void CycleArguments::read_labels(const nb::list& risks, const nb::list& generators, Stamp stamp) {
  for_each_label(risks, info_.size(), risk_of, [&](std::size_t i, std::optional<RiskLevel> risk) {
    info_[i].risk = risk;
    info_[i].stamp = stamp;
  });
  for_each_label(generators, info_.size(), generator_of, [&](std::size_t i, std::string_view name) {
    if (info_[i].generator != name) info_[i].generator = name;
  });
}

void CycleArguments::read_objects(const nb::list& objects, Stamp stamp) {
  objects_.stamp = stamp;
  objects_.list.clear();
  for (const nb::handle object : objects) {
    const nb::object id = object.attr("id");
    objects_.list.push_back({.id = nb::str(nb::handle(id)).c_str(),
                             .shape = shape_of(object),
                             .path = rows_of<Pose2>(nb::cast<Array>(object.attr("path"))),
                             .dt = nb::cast<double>(object.attr("dt")),
                             .appears = nb::cast<double>(object.attr("appears")),
                             .vanishes = nb::cast<double>(object.attr("vanishes"))});
  }
}

void CycleArguments::set_road(const std::vector<std::pair<Array, std::optional<double>>>& areas) {
  std::vector<Road::Area> road;
  road.reserve(areas.size());
  for (const auto& [outline, limit] : areas) road.push_back({rows_of<Point2>(outline), limit});
  scene_.road = road.empty() ? nullptr : std::make_shared<const Road>(std::move(road));
}

}  // namespace trajudge::python
