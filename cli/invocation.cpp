#include "invocation.hpp"

#include <fmt/format.h>

#include "trajudge/report/page.hpp"

namespace trajudge::cli {

void Invocation::print(std::string_view text) {
  tell_warnings();
  console_.print(text);
  if (console_.reader_left() && !must_finish_) throw ReaderLeft();
}

void Invocation::print_timing(std::chrono::duration<double, std::milli> time) {
  if (flags_.timing && !flags_.json)
    print(fmt::format("Computing time: {:.3f} ms\n", time.count()));
}

void Invocation::publish() {
  console_.flush();
  outputs_.commit();
}

void Invocation::write_report(report::Page page) {
  page.command = flags_.command_line;
  page.warnings = warnings_.messages();
  report::write_page(page, *flags_.report);
}

void Invocation::write_report(std::optional<report::Section> section) {
  if (!section) return;
  report::Page page;
  page.sections.push_back(std::move(*section));
  write_report(std::move(page));
}

void Invocation::progress(double share) {
  tell_warnings();
  console_.show_progress(share);
}

void Invocation::report_failure(std::string_view message) {
  tell_warnings();
  console_.tell("error", message);
  ++failures_;
  must_finish_ = true;
}

void Invocation::tell_warnings() {
  const std::vector<std::string>& messages = warnings_.messages();
  while (warnings_told_ < messages.size()) console_.tell("warning", messages[warnings_told_++]);
}

}  // namespace trajudge::cli
