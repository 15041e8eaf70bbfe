#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "trajudge/critics/episodes.hpp"
#include "trajudge/io/motion_log.hpp"
#include "trajudge/replay/critic_step.hpp"
#include "trajudge/report/page.hpp"

namespace trajudge::report {

/// Watches a log of commands and odometry, in bounded memory, and makes its section of a report.
class OscillationPage {
 public:
  OscillationPage();
  ~OscillationPage();

  /// Its values must be finite. `stretch` counts how often the log's clock has jumped back.
  void add(const io::MotionRecord& record, std::size_t stretch);

  /// For the record that was added last.
  void add(const replay::CriticStep& step);

  /// `subject` names the log.
  Section finish(const critics::OscillationFindings& findings, const std::string& subject);

 private:
  struct Record;
  std::unique_ptr<Record> record_;
};

}  // namespace trajudge::report
