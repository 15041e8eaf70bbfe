// Where the results of the evaluation commands go.

#include <fmt/format.h>

#include <memory>

#include "commands/evo_options.hpp"

#include "trajudge/base/text.hpp"
#include "trajudge/io/output_file.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::cli {
namespace {

using report::TableFormat;

struct Output {
  std::optional<TableFormat> format;
  std::filesystem::path table_file;
  std::filesystem::path log_file;
  bool verbose = false;
  bool silent = false;
  bool overwrite = false;

  TableFormat file_format() const {
    const std::string extension = lower_case(table_file.extension().string());
    if (extension == ".md") return TableFormat::markdown;
    if (extension == ".tex") return TableFormat::latex;
    return extension == ".csv" ? TableFormat::csv : format.value_or(TableFormat::csv);
  }
};

void write_file(const std::filesystem::path& path, std::string_view text) {
  io::OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace

void finish_command(Command& command, Work work) {
  const auto output = std::make_shared<Output>();
  // The parser applies the file itself.
  const Target::Reader config = [](const std::string&) {};
  command.options.insert(
      command.options.end(),
      {enum_option<TableFormat>("--format", "FORMAT", output->format, "Print only the table, as",
                                {"text", "csv", "markdown", "latex"}),
       {"--save_table", "FILE", &output->table_file, "Write the table: .csv, .md or .tex",
        FileUse::output},
       {"--logfile", "FILE", &output->log_file, "Write the text and the warnings there too",
        FileUse::output},
       {"-c,--config", "FILE.json", config, "Flags that override those given here", FileUse::input},
       {"-v,--debug,--verbose", "", &output->verbose, "Print more detail"},
       {"--silent", "", &output->silent, "Print no table"},
       {"--no_warnings", "", &output->overwrite,
        "Let traj replace files that it names itself; nothing ever prompts"}});

  command.takes_report = true;
  command.run = [output, work = std::move(work)](Invocation& invocation) {
    const SharedFlags& flags = invocation.flags();
    const Printer print = work(invocation, output->overwrite);
    const report::Printout printout =
        print({output->format.value_or(TableFormat::text), output->verbose, flags.timing});
    if (!output->table_file.empty())
      write_file(output->table_file, print({output->file_format()}).table);
    if (!output->log_file.empty()) {
      std::string log;
      for (const std::string& message : invocation.warnings().messages()) {
        log += fmt::format("warning: {}\n", report::printable(message));
      }
      write_file(output->log_file, log + printout.text);
    }
    invocation.tell_warnings();
    if (flags.json) {
      invocation.print(printout.json);
    } else if (!output->silent) {
      invocation.print(output->format ? printout.table : printout.text);
    }
    return printout.figures;
  };
}

}  // namespace trajudge::cli
