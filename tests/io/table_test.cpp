#include "trajudge/io/table.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <random>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/instruction_sets.hpp"
#include "trajudge/io/input_file.hpp"

namespace trajudge::io {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;
using testing::refuses;

struct TableTest : ::testing::Test {
  testing::ScratchDir dir;
  Warnings warnings;

  Table read(std::string_view text) { return {dir.write("a.csv", text), warnings}; }

  std::vector<std::int64_t> stamps(std::string_view text) {
    const Table table = read(text);
    std::vector<std::int64_t> counts;
    for (const Stamp stamp : table.stamps(*find_time_column(table.layout(), {}, warnings))) {
      counts.push_back(stamp.count());
    }
    return counts;
  }
};

std::vector<double> column(const Table& table, std::string_view name) {
  const auto values = table.column(table.layout().find(name).value());
  return {values.begin(), values.end()};
}

TEST_F(TableTest, EverySpellingGivesTheSameNumbers) {
  for (const char* text : {
           "t,x\n1,2.5\n2,-3.5\n",
           "T;X\r\n1;2,5\r\n2;-3,5",
           "t,x\r1,2.5\r2,-3.5\r",
           "t\tx\n1\t2,5\n2\t-3,5\n",
           "t x\n1 2,5\n2 -3,5\n",
           "t | x\n1 | 2.5\n2 | -3.5\n",
           "# run 7\n# t x\n  1   +2.5 \n\n2\t-35e-1 # last\n",
           "# t, x\n1 2.5\n2 -3.5\n",
           "t [s] x [m]\n1 2.5\n2 -3.5\n",
           "t,x\ns,m\n1,2.5\n2,-3.5\n",
           "\"t\",\"x\"\n\"1\",\"2,5\"\n\"2\",\"-3,5\"\n",
           "Run 3 of 2024,\n,\nt,x,\n1, 2.5,\n,,\n2, -3.5,\n",
           "t,note,x\n1,\"a, \"\"b\"\" 1\",2.5\n2,run 2,-3.5\n",
           "t\tnote\tx\n1\trun 1\t2.5\n2\trun 2\t-3.5\n",
           "sep=;\nt;x\n1;2.5\nt;x\n2;-3.5\n",
       }) {
    SCOPED_TRACE(text);
    const Table table = read(text);
    EXPECT_THAT(column(table, "t"), ElementsAre(1, 2));
    EXPECT_THAT(column(table, "x"), ElementsAre(2.5, -3.5));
  }
}

TEST_F(TableTest, AQuoteInAHeadingIsDoubled) {
  EXPECT_EQ(read("t,\"the \"\"x\"\" axis\"\n1,2\n").layout().columns[1].name, "the \"x\" axis");
}

TEST_F(TableTest, LongDecimalsAreCorrectlyRounded) {
  EXPECT_THAT(
      column(read("t,x\n1,0\n2,-0.1234567891\n3,9007199254740993.5\n4,123456789.125\n5,1e-3\n"),
             "x"),
      ElementsAre(0, -0.1234567891, 9007199254740993.5, 123456789.125, 1e-3));
}

/// A number below 10^8 in one of the ways that programs print them.
std::string random_number(std::mt19937_64& random) {
  const double size = std::pow(10.0, std::uniform_real_distribution(-12.0, 8.0)(random));
  const double value = random() % 2 == 0 ? size : -size;
  const auto digits = static_cast<int>(random() % 24);
  switch (random() % 6) {
    case 0:
      return fmt::format("{}", value);
    case 1:
      return fmt::format("{:.{}e}", value, digits);
    case 2:
      return fmt::format("{:.{}E}", value, digits);
    case 3:
      return fmt::format("{:.{}g}", value, digits);
    case 4:
      return fmt::format("{:034.{}f}", value, digits).substr(random() % 4);
    default:
      return fmt::format("{:.{}f}", value, digits);
  }
}

TEST_F(TableTest, TheRowsOfALongTableAreReadToTheLastBit) {
  constexpr std::size_t width = 9;
  std::mt19937_64 random(7);
  for (const auto& [separator, mark] :
       {std::pair{" ", '.'}, {" \t ", '.'}, {",", '.'}, {", ", '.'}, {";", ','}, {"\t", ','}}) {
    std::string text;
    std::vector<double> expected;
    std::array<std::string, width> numbers;
    for (std::size_t field = 1; field <= 3000 * width; ++field) {
      // Most rows have the shape of the one above, with other digits.
      std::string& number = numbers[field % width];
      if (number.empty() || random() % 30 == 0) number = random_number(random);
      for (std::size_t i = 0; i < std::min(number.find_first_of("eE"), number.size()); ++i) {
        if (number[i] > '0' && number[i] <= '9') number[i] = static_cast<char>('1' + random() % 9);
      }
      expected.push_back(std::strtod(number.c_str(), nullptr));
      text += number + (field % width == 0 ? "\n" : separator);
    }
    std::ranges::replace(text, '.', mark);
    const auto path = dir.write("long.csv", text);
    const std::vector<Stamp> stamps = Table(path, warnings).stamps({});
    testing::for_each_instruction_set([&] {
      TableReader reader(path, warnings);
      for (std::size_t row = 0; row < stamps.size(); ++row) {
        ASSERT_TRUE(reader.next());
        ASSERT_EQ(reader.stamp({}), stamps[row]) << reader.text(0);
        for (std::size_t i = 0; i < width; ++i) {
          ASSERT_EQ(std::bit_cast<std::uint64_t>(reader.values()[i]),
                    std::bit_cast<std::uint64_t>(expected[row * width + i]))
              << reader.text(i);
        }
      }
    });
    EXPECT_EQ(stamps.size() * width, expected.size());
  }
}

TEST_F(TableTest, AMalformedNumberFarDownIsRefused) {
  std::string rows;
  for (int row = 0; row < 150; ++row) rows += "1.5,2.5\n";
  for (const char* field : {"1.2.3", "1-2", "--1", "1e+0x", "1.5e*05", "e+05", "1 2", "1:", "1/"}) {
    const std::string text = fmt::format("{0}1.5,{1}\n{0}", rows, field);
    EXPECT_THAT([&] { read(text); }, refuses("a.csv:151")) << field;
  }
}

TEST_F(TableTest, MissingValuesAreNotANumber) {
  EXPECT_THAT(column(read("t,x\n1,\n2,NA\n3,nan\n4,1\n"), "x"),
              ElementsAre(IsNan(), IsNan(), IsNan(), 1));
}

TEST_F(TableTest, DecimalCommasMayStartLate) {
  std::string text = "t;x\n";
  for (int i = 0; i < 300; ++i) text += "1;0\n";
  EXPECT_EQ(column(read(text + "2;0,5\n"), "x").back(), 0.5);
}

TEST_F(TableTest, RefusalsNameTheLine) {
  EXPECT_THAT([&] { read("1 2 3\n\n1 2\n1 2 3\n1 2 3\n"); }, refuses("a.csv:3", "2 fields"));
  EXPECT_THAT([&] { read("1,2,3\n1,x2,3\n1,2,3\n"); }, refuses("a.csv:2", "'x2'"));
  EXPECT_THAT([&] { read("a,b,c\n1,2,3,4\n"); }, refuses("a.csv:1", "3 names"));
  EXPECT_THAT([&] { read("only words\n"); }, refuses("no rows"));
  EXPECT_THAT([&] { read(""); }, refuses("no rows"));
}

TEST_F(TableTest, ALastLineThatWasCutIsLeftOut) {
  EXPECT_EQ(read("1 2 3\n1 2 3\n1 2 3\n1 2").rows(), 3);
  EXPECT_THAT(warnings.messages(), ElementsAre(HasSubstr("a.csv:4")));
}

TEST_F(TableTest, StampsAreExact) {
  constexpr std::int64_t stamp = 1403715524907143169;
  for (const char* text :
       {"t,x\n1403715524.907143169,0\n", "t,x\n1.403715524907143169e+09,0\n",
        "time,x\n1403715524907143169,0\n", "time_ms;x\n1403715524907,143169;0\n",
        "sec,nsec\n1403715524,907143169\n", "when,x\n2014-06-25T18:58:44.907143169+02:00,0\n",
        "2014/06/25 16:58:44.907143169 0\n", "25.06.2014 16:58:44,907143169;0\n",
        "6/25/2014 4:58:44.907143169 PM,0\n"}) {
    EXPECT_THAT(stamps(text), ElementsAre(stamp)) << text;
  }
}

TEST_F(TableTest, OpenQuestionsOfTimeAreRefused) {
  EXPECT_THAT([&] { stamps("t,x\n0,0\n100000,0\n"); }, refuses("--time_unit"));
  EXPECT_THAT([&] { stamps("t,x\n03/04/2024 10:00:00,0\n"); }, refuses("a.csv:2", "day and month"));
}

TEST_F(TableTest, BothHalvesOfAStampMustFitTogether) {
  EXPECT_THAT([&] { stamps("sec,nsec\n4.5e9,4.5e18\n"); }, refuses("a.csv:2", "out of range"));
}

TEST_F(TableTest, ASecondCarriageReturnIsNoField) {
  EXPECT_THAT(column(read("t x\r\r\n1 2 \r\r\n3 4\r\r\n"), "x"), ElementsAre(2, 4));
  EXPECT_THAT([&] { read("1 2 3\n1 2 \r\r\n1 2 3\n"); }, refuses("a.csv:2", "2 fields"));
}

TEST_F(TableTest, RewritingChangesOnlyTheReplacedFields) {
  const Table table =
      read("\xEF\xBB\xBFRun\r\nt;x;note\r\n1,00; 2,50 ;a\r\n\r\n2,00;;b\r\n# end\r\n");
  const std::vector<double> t{1, 2};
  const std::vector<double> x{0.1 + 0.2, 4.5};
  OutputFile file(dir.path() / "b.csv");
  table.write(file, std::vector<ColumnReplacement>{{1, x}, {0, t}});
  file.commit();
  EXPECT_EQ(read_file(dir.path() / "b.csv", mebibyte),
            "\xEF\xBB\xBFRun\r\nt;x;note\r\n1,00; 0,30000000000000004 ;a\r\n\r\n2,00;4,5;b\r\n"
            "# end\r\n");
}

}  // namespace
}  // namespace trajudge::io
