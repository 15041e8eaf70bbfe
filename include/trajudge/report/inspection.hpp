#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "trajudge/report/figures.hpp"
#include "trajudge/report/page.hpp"

namespace trajudge::report {

/// The worst comes first.
enum class Severity : std::uint8_t {
  problem,  ///< The robot or the recording went wrong.
  failure,  ///< A part of the inspection could not be done.
  warning,
  note,
};

/// The words of a command line.
using Words = std::vector<std::string>;

struct Remark {
  Severity severity = Severity::note;
  std::string part;  ///< What found it, such as "oscillation".
  std::string text;
  Words command;  ///< For a closer look.
};

/// Things of one kind that a file holds, such as its topics.
struct Inventory {
  using Cell = std::variant<std::string, std::size_t, std::optional<double>>;

  std::string name;
  /// Such as "rate, Hz". In JSON the key is the part before the comma, with _ for each space.
  std::vector<std::string> headings;
  std::vector<std::vector<Cell>> rows;
  bool detail = false;  ///< A person sees it only on request.
};

/// What a file holds, and what was found in it.
struct Inspection {
  std::string file;
  std::string kind;
  std::string summary;  ///< Such as "a ROS 2 bag with 9 topics".
  std::vector<Inventory> contents;
  std::vector<Remark> findings;   ///< The worst first.
  std::vector<Section> sections;  ///< Of the jobs that ran, if a report was asked for.
  double compute_us = 0;
};

/// Unless `in_full`, long lists are cut and details left out.
std::string inspection_text(const Inspection& inspection, bool in_full);

/// One line.
std::string inspection_json(const Inspection& inspection, bool timing);

Page inspection_page(Inspection inspection);

Figures inspection_figures(const Inspection& inspection);

}  // namespace trajudge::report
