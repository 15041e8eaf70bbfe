#include "trajudge/report/pages/scenario.hpp"

#include <fmt/format.h>

#include "report/pages/parts.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {

Section scenario_section(RankPage& page, const ScenarioRun& run) {
  const replay::ScenarioOutcome& drive = run.drive;
  Section section = page.finish(run.summary, run.scenario.name);
  section.title = fmt::format("Drive through {}, problem {}", run.scenario.name, run.problem);
  section.conclusion =
      fmt::format("Drove {:.1f} m in {:.1f} s, with {} at fault and {} off the road. {}",
                  drive.distance, drive.duration, counted(drive.collisions_at_fault(), "collision"),
                  counted(drive.off_road_cycles, "cycle"), section.conclusion);
  section.facts.insert(section.facts.begin(),
                       {{"Status", std::string(to_string(drive.status))},
                        trouble_count("Collisions at fault", drive.collisions_at_fault())});
  if (drive.collisions.empty()) return section;

  Listing listing{"Collisions; pick one to go there",
                  {{"time (s)", Align::right}, {"object"}, {"at fault"}}};
  for (const auto& [object, time, at_fault] : drive.collisions) {
    listing.rows.push_back({.cells = {fmt::format("{:.2f}", time), object, at_fault ? "yes" : "no"},
                            .span = Span{time, time}});
  }
  section.views.emplace_back(std::move(listing));
  return section;
}

}  // namespace trajudge::report
