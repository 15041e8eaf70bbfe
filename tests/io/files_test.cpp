#include <gtest/gtest.h>
#include <sys/stat.h>

#include <fstream>
#include <limits>
#include <thread>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "trajudge/io/input_file.hpp"
#include "trajudge/io/json_writer.hpp"
#include "trajudge/io/output_file.hpp"

namespace trajudge::io {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;
using ::testing::ElementsAre;
using testing::refuses;
using testing::ScratchDir;

std::vector<std::string> lines_of(const fs::path& path, std::size_t limit = mebibyte) {
  LineReader reader(path, limit);
  std::vector<std::string> lines;
  while (const auto line = reader.next()) lines.emplace_back(*line);
  return lines;
}

TEST(InputFile, NamesFileCauseAndRemedy) {
  const ScratchDir dir;
  EXPECT_THAT([&] { read_file(dir.path() / "gone", 9); }, refuses("gone", "No such", "check"));
  EXPECT_THAT([&] { read_file(dir.path(), 9); }, refuses("is a folder"));
  EXPECT_EQ(read_file(dir.write("fits", "1234"), 4), "1234");
  EXPECT_THAT([&] { read_file(dir.write("big", "12345"), 4); }, refuses("big", "4 bytes"));
  EXPECT_THAT([&] { read_file("/dev/zero", mebibyte); }, refuses("1 MiB"));
}

TEST(InputFile, RefusesWhatIsNotUtf8TextByName) {
  const ScratchDir dir;
  for (const auto& [bytes, name] : {std::pair{"\xFF\xFE{\0"sv, "UTF-16"},
                                    {"\x1F\x8B\x08"sv, "gzip"},
                                    {"\x89MCAP0"sv, "MCAP"},
                                    {"ab\0c"sv, "binary"}}) {
    const fs::path path = dir.write("input", bytes);
    EXPECT_THAT([&] { read_text_file(path, 99); }, refuses("input", name));
    EXPECT_THAT([&] { lines_of(path); }, refuses("input", name));
    EXPECT_EQ(read_first_bytes(path, 99), bytes);
  }
}

TEST(InputFile, DropsTheMarkAndLineBreaks) {
  const ScratchDir dir;
  const fs::path path = dir.write("a", "\xEF\xBB\xBFone\r\n\nthree");
  EXPECT_THAT(lines_of(path), ElementsAre("one", "", "three"));
  EXPECT_EQ(read_text_file(path, 99), "one\r\n\nthree");
  EXPECT_THAT(lines_of(dir.write("empty", "")), ElementsAre());
}

TEST(InputFile, ReadsLinesOfAnyLengthUpToTheLimit) {
  const ScratchDir dir;
  std::vector<std::string> lines;
  std::string text;
  for (std::size_t length = 1; length < mebibyte; length *= 3) {
    text += lines.emplace_back(length, static_cast<char>('a' + lines.size())) + "\n";
  }
  const fs::path path = dir.write("long", text);
  EXPECT_TRUE(lines_of(path) == lines);
  EXPECT_THAT([&] { lines_of(path, 10); }, refuses("long:4", "10 bytes"));
}

TEST(InputFile, LeavesAPipeWholeForItsOneReader) {
  const ScratchDir dir;
  const fs::path pipe = dir.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const std::jthread writer([&] { std::ofstream(pipe) << "one\ntw" << std::flush << "o\n"; });
  EXPECT_EQ(read_first_bytes(pipe, 8), "");
  EXPECT_THAT(lines_of(pipe), ElementsAre("one", "two"));
}

TEST(OutputFile, AppearsWholeOrNotAtAll) {
  const ScratchDir dir;
  const fs::path path = dir.write("out", "old");
  OutputFile(path).write("abandoned");
  OutputFile file(path);
  file.write("new");
  EXPECT_EQ(read_file(path, 99), "old");
  file.commit();
  EXPECT_EQ(read_file(path, 99), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(dir.path()), {}), 1);
}

TEST(OutputFile, KeepsLinksAndPermissions) {
  const ScratchDir dir;
  const fs::path target = dir.write("target", "old");
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(target, owner_only);
  fs::create_symlink(target, dir.path() / "link");
  OutputFile file(dir.path() / "link");
  file.write("new");
  file.commit();
  EXPECT_EQ(read_file(target, 99), "new");
  EXPECT_EQ(fs::status(target).permissions(), owner_only);
}

TEST(OutputFile, ReportsAMissingFolderAndAFullDisk) {
  const ScratchDir dir;
  EXPECT_THAT([&] { OutputFile(dir.path() / "no" / "out"); }, refuses("no/out", "No such"));
  OutputFile full("/dev/full");
  full.write("text");
  EXPECT_THAT([&] { full.commit(); }, refuses("No space"));
}

TEST(JsonWriter, PlacesCommasAndStartsAfreshOnEachLine) {
  JsonWriter json;
  json.begin_object().field("a", -1).field("b", true).field("c", "text");
  json.field("d", std::optional<std::size_t>()).field("e", std::vector<double>{1, 2.5});
  json.key("f").begin_array().begin_object().end_object().null().end_array();
  json.end_object().end_line().value(Stamp(1'700'000'000'123'456'789));
  EXPECT_EQ(json.text(), R"({"a":-1,"b":true,"c":"text","d":null,"e":[1,2.5],"f":[{},null]})"
                         "\n1700000000.123456789");
}

TEST(JsonWriter, WritesShortestDoublesAndNullForTheRest) {
  const double infinity = std::numeric_limits<double>::infinity();
  const std::vector<double> numbers{0.1, 1.0 / 3, -0.0, 5e-324, infinity, infinity * 0};
  EXPECT_EQ(JsonWriter().value(numbers).text(), "[0.1,0.3333333333333333,-0.0,5e-324,null,null]");
}

TEST(JsonWriter, MakesValidJsonOfAnyBytes) {
  EXPECT_EQ(JsonWriter().value("a\"\\\n\0é€🚗"sv).text(), R"("a\"\\\u000a\u0000é€🚗")");
  for (const std::string_view bad :
       {"\x80", "\xC0\xAF", "\xE2\x82", "\xE0\x80\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    std::string expected;
    for (std::size_t i = 0; i < bad.size(); ++i) expected += "\\ufffd";
    EXPECT_EQ(JsonWriter().value(bad).text(), '"' + expected + '"');
  }
}

}  // namespace
}  // namespace trajudge::io
