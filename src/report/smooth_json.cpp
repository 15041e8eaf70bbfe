#include <fmt/format.h>

#include <algorithm>

#include "trajudge/io/json_writer.hpp"
#include "trajudge/report/smooth.hpp"

namespace trajudge::report {
namespace {

using smooth::max_order;
using smooth::quantity_names;

void write_roughness(io::JsonWriter& json, std::string_view key,
                     const smooth::Roughness& roughness) {
  json.key(key).begin_object();
  for (std::size_t p = 0; p < max_order; ++p) {
    const auto& [peak, rms] = roughness.derivative[p];
    json.key(quantity_names[p + 1])
        .begin_object()
        .field("peak", peak)
        .field("rms", rms)
        .end_object();
  }
  json.end_object();
}

void write_change(io::JsonWriter& json, const smooth::Change& change) {
  json.key("change").begin_object().field("largest", change.largest);
  json.field("frame", change.frame).field("rms", change.rms).end_object();
}

void write_comparison(io::JsonWriter& json, std::string_view name, std::optional<double> cutoff_hz,
                      const smooth::Comparison& comparison) {
  json.begin_object().field("name", name).field("cutoff_hz", cutoff_hz);
  write_roughness(json, "before", comparison.before);
  write_roughness(json, "after", comparison.after);
  write_change(json, comparison.change);
  json.field("filled", comparison.filled).end_object();
}

void write_glitches(io::JsonWriter& json, std::string_view key,
                    std::span<const smooth::Glitch> glitches, const smooth::Outcome& outcome) {
  json.key(key).begin_array();
  for (const auto& [frame, joint, size] : glitches) {
    json.begin_object().field("frame", frame).field("t", outcome.input.t[frame]);
    json.field("joint", joint ? std::string_view(outcome.options.joint(*joint).name) : "base");
    json.field("size", size).end_object();
  }
  json.end_array();
}

}  // namespace

Figures smooth_figures(const smooth::Outcome& outcome) {
  const smooth::Assessment& assessment = outcome.assessment;
  // Without joints, they speak of the base's translation.
  const auto all = assessment.joints.empty() && assessment.base ? assessment.base->front()
                                                                : assessment.all_joints();
  double link_change = 0;
  for (const auto& link : outcome.end_links)
    link_change = std::max(link_change, link.change.largest);
  Figures figures{{"cost", outcome.result.cost()},
                  {"largest_change", all.change.largest},
                  {"largest_link_change", link_change},
                  {"glitches", static_cast<double>(assessment.suspects.size() +
                                                   outcome.result.set_aside.size())},
                  {"limit_contacts", static_cast<double>(outcome.result.contacts.size())},
                  {"filled", static_cast<double>(all.filled)}};
  for (const auto& [prefix, roughness] : {std::pair{"input_", all.before}, {"", all.after}}) {
    for (std::size_t p = 0; p < max_order; ++p) {
      figures.push_back(
          {fmt::format("{}peak_{}", prefix, quantity_names[p + 1]), roughness.derivative[p].peak});
      figures.push_back(
          {fmt::format("{}rms_{}", prefix, quantity_names[p + 1]), roughness.derivative[p].rms});
    }
  }
  return figures;
}

std::string smooth_json(const smooth::Outcome& outcome, bool timing) {
  const smooth::Result& result = outcome.result;
  const smooth::Assessment& assessment = outcome.assessment;
  io::JsonWriter json;
  json.begin_object().field("frames", outcome.input.t.size());
  json.field("cutoff_hz", result.strength.cutoff_hz).field("automatic", result.strength.automatic);
  for (const auto& [key, value] : smooth_figures(outcome)) json.field(key, value);
  json.field("joint_cost", result.joint_cost).field("base_cost", result.base_cost);

  json.key("joints").begin_array();
  for (std::size_t j = 0; j < assessment.joints.size(); ++j) {
    write_comparison(json, outcome.options.joint(j).name, result.strength.joints[j],
                     assessment.joints[j]);
  }
  json.end_array().key("base").begin_array();
  if (assessment.base) {
    write_comparison(json, "translation", result.strength.base_translation,
                     assessment.base->front());
    write_comparison(json, "rotation", result.strength.base_rotation, assessment.base->back());
  }
  json.end_array().key("contacts").begin_array();
  for (const smooth::LimitContact& contact : result.contacts) {
    json.begin_object().field("joint", outcome.options.joint(contact.joint).name);
    json.field("quantity", quantity_names[contact.order]).field("limit", contact.limit);
    json.field("first_frame", contact.first_frame)
        .field("last_frame", contact.last_frame)
        .end_object();
  }
  json.end_array().key("end_links").begin_array();
  for (const auto& [link, change] : outcome.end_links) {
    write_change(json.begin_object().field("name", link), change);
    json.end_object();
  }
  json.end_array();
  write_glitches(json, "suspects", assessment.suspects, outcome);
  write_glitches(json, "set_aside", result.set_aside, outcome);
  if (timing) json.field("compute_us", outcome.compute_us).field("assess_us", outcome.assess_us);
  return std::string(json.end_object().end_line().text());
}

}  // namespace trajudge::report
