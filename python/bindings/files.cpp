// Files: the readers, from paths to arrays, and the writing of reports.
#include "files.hpp"

#include "report.hpp"
#include "trajudge/io/bag.hpp"
#include "trajudge/io/cycle_log.hpp"
#include "trajudge/io/route.hpp"
#include "trajudge/jobs/outputs.hpp"

namespace trajudge::python {
namespace {

nb::list to_list(const Centerline& centerline) {
  nb::list pieces;
  for (const Polyline& piece : centerline.pieces) pieces.append(rows_to_numpy(piece));
  return pieces;
}

nb::list to_list(const Road& road) {
  nb::list areas;
  for (const Road::Area& area : road.areas()) {
    areas.append(nb::make_tuple(rows_to_numpy(area.outline), area.speed_limit));
  }
  return areas;
}

/// The keyword arguments of each trajudge.Object, with times from `now`.
nb::list to_list(const Objects& objects, Stamp now) {
  const double age = to_seconds(now - objects.stamp);
  nb::list list;
  for (const Object& object : objects.list) {
    nb::dict fields;
    fields["id"] = to_text(object.id);
    fields["path"] = rows_to_numpy(object.path);
    fields["dt"] = object.dt;
    fields["appears"] = object.appears - age;
    fields["vanishes"] = object.vanishes - age;
    if (object.shape.kind() == Shape::Kind::polygon) {
      fields["polygon"] = rows_to_numpy(object.shape.vertices());
    } else if (object.shape.kind() == Shape::Kind::circle) {
      fields["radius"] = object.shape.radius();
    } else {
      fields["length"] = 2 * object.shape.bounds().half_length;
      fields["width"] = 2 * object.shape.bounds().half_width;
    }
    list.append(fields);
  }
  return list;
}

class CycleReader {
 public:
  explicit CycleReader(const nb::dict& options) {
    io::CycleLogOptions reading{.every_scene = true};
    read_option(options, "map", reading.map);
    read_option(options, "route", reading.route);
    read_option(options, "topics", reading.topics);
    const auto path = option<Path>(options, "log");
    read([&] { log_ = io::open_cycle_log(path, reading, warnings_); });
  }

  /// None at the end. It has a centerline and a road only where they change.
  nb::object next() {
    const std::shared_ptr<const Centerline> centerline = cycle_.centerline;
    const std::shared_ptr<const Road> road = cycle_.road;
    bool more = false;
    read([&] { more = log_->next(cycle_); });
    if (!more) return nb::none();

    nb::dict fields = candidate_fields();
    fields["stamp"] = to_seconds(cycle_.stamp);
    fields["speed_limit"] = cycle_.speed_limit;
    if (const std::optional<EgoState>& ego = cycle_.ego) {
      fields["ego"] = ego->v_known ? nb::make_tuple(ego->x, ego->y, ego->yaw, ego->v)
                                   : nb::make_tuple(ego->x, ego->y, ego->yaw);
    }
    if (cycle_.objects) fields["objects"] = to_list(*cycle_.objects, cycle_.stamp);
    if (cycle_.centerline != centerline) {
      fields["centerline"] = cycle_.centerline ? to_list(*cycle_.centerline) : nb::list();
    }
    if (cycle_.road != road) fields["road"] = cycle_.road ? to_list(*cycle_.road) : nb::list();
    return fields;
  }

 private:
  void read(FunctionRef<void()> work) {
    without_gil([&](Call& call) {
      work();
      const std::vector<std::string>& messages = warnings_.messages();
      while (warnings_told_ < messages.size()) call.warnings.add(messages[warnings_told_++]);
    });
  }

  nb::dict candidate_fields() const {
    const CandidateBatchView batch = cycle_.candidates;
    nb::list labels;
    for (const CandidateInfo& info : batch.info) {
      labels.append(nb::make_tuple(to_text(info.id), to_text(info.generator),
                                   info.risk ? nb::cast(to_string(*info.risk)) : nb::none(),
                                   to_seconds(cycle_.stamp - info.stamp)));
    }
    const CandidatePoints all = batch.rows(0, batch.size());
    std::vector<double> columns;
    for (const auto column : {all.t, all.x, all.y, all.yaw, all.v, all.v_lat}) {
      columns.insert(columns.end(), column.begin(), column.end());
    }
    columns.resize(6 * all.size());
    nb::dict fields;
    fields["labels"] = labels;
    fields["offsets"] = std::vector(batch.offsets.begin(), batch.offsets.end());
    fields["columns"] = to_numpy(std::move(columns), {6, all.size()});
    return fields;
  }

  Warnings warnings_;
  std::size_t warnings_told_ = 0;
  std::unique_ptr<io::CycleLog> log_;
  replay::Cycle cycle_;
};

nb::list read_table(const Path& path) {
  std::vector<io::TableColumn> layout;
  std::vector<std::vector<double>> values;
  without_gil([&](Call& call) {
    io::TableReader reader(path, call.warnings);
    layout = reader.layout().columns;
    values.resize(layout.size());
    while (reader.next()) {
      const std::span<const double> fields = reader.values();
      for (std::size_t c = 0; c < values.size(); ++c) values[c].push_back(fields[c]);
    }
  });
  nb::list columns;
  for (std::size_t c = 0; c < layout.size(); ++c) {
    if (layout[c].kind == io::ColumnKind::text) continue;
    columns.append(nb::make_tuple(c, to_text(layout[c].name), to_numpy(std::move(values[c]))));
  }
  return columns;
}

nb::list read_topics(const Path& path) {
  std::vector<io::BagTopic> topics;
  without_gil([&](Call& call) { topics = io::Bag(path, call.warnings).topics(); });
  nb::list list;
  for (const io::BagTopic& topic : topics) {
    list.append(nb::make_tuple(to_text(topic.name), to_text(topic.type), topic.count));
  }
  return list;
}

nb::list read_lanelets(const Path& path) {
  io::LaneletMap map;
  without_gil([&](Call& call) { map = io::read_lanelet_map(path, call.warnings); });
  nb::list list;
  for (const io::Lanelet& lanelet : map.lanelets) {
    list.append(nb::make_tuple(lanelet.id, rows_to_numpy(lanelet.left),
                               rows_to_numpy(lanelet.right), rows_to_numpy(lanelet.centerline()),
                               to_text(lanelet.subtype), lanelet.speed_limit));
  }
  return list;
}

nb::list read_centerline(const Path& map, const Path& route) {
  Centerline centerline;
  without_gil([&](Call& call) {
    centerline =
        io::route_centerline(io::read_lanelet_map(map, call.warnings), io::read_route(route));
  });
  return to_list(centerline);
}

}  // namespace

std::optional<io::TimeUnit> time_unit_option(const nb::dict& options, const char* key) {
  const auto name = option<std::optional<std::string>>(options, key);
  if (!name) return std::nullopt;
  if (const std::optional<io::TimeUnit> unit = io::time_unit_named(*name)) return unit;
  throw Error(std::string(key) + ": '" + *name + "' is no unit; give s, ms, us or ns");
}

Report::Report(const nb::dict& options) : path_(option<std::optional<Path>>(options, "report")) {
  if (!path_) return;
  std::vector<Path> others = option<Parameters>(options, "parameters").first;
  for (const char* name : {"log", "map", "route", "queries", "output", "path", "urdf", "problem",
                           "scenario", "transform_left", "transform_right", "save_results"}) {
    if (const auto path = option<std::optional<Path>>(options, name)) others.push_back(*path);
  }
  for (const char* name : {"inputs", "logs"}) {
    std::ranges::copy(option<std::vector<Path>>(options, name), std::back_inserter(others));
  }
  std::ranges::copy(option<Parameters>(options, "other").first, std::back_inserter(others));
  jobs::refuse_to_replace_inputs(*path_, others);
  report::check_page_path(*path_);
}

void Report::write(std::optional<report::Section> section, const Warnings& warnings) const {
  if (!section) return;
  report::Page page{.warnings = warnings.messages()};
  page.sections.push_back(std::move(*section));
  report::write_page(page, *path_);
}

void bind_files(nb::module_& module) {
  nb::class_<CycleReader>(module, "CycleReader")
      .def(nb::init<const nb::dict&>())
      .def("next", &CycleReader::next);
  module.def("read_table", read_table);
  module.def("read_topics", read_topics);
  module.def("read_lanelets", read_lanelets);
  module.def("read_centerline", read_centerline);
}

}  // namespace trajudge::python
