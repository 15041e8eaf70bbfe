#include "trajudge/report/table.hpp"

#include <gtest/gtest.h>

#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

TEST(Table, AlignsByDisplayWidth) {
  Table table({{"name"}, {"n", Align::right}});
  table.add_row({"経路案", "1"});
  table.add_row({"e\u0301", "100"});
  table.add_row({"a\tb"});
  EXPECT_EQ(table.text(),
            "  name      n\n"
            "  経路案    1\n"
            "  e\u0301       100\n"
            "  a\\tb\n");
}

TEST(Table, LeavesOutAnEmptyColumn) {
  Table table({{"a"}, {"unused"}, {"c"}});
  table.add_row({"1", "", "3"});
  EXPECT_EQ(table.text(), "  a  c\n  1  3\n");
}

TEST(Printable, SpellsOutControlsAndKeepsTheRest) {
  EXPECT_EQ(printable("a\x1b[0m\n\x7f"), R"(a\x1b[0m\n\x7f)");
  EXPECT_EQ(printable(std::string_view("a\0b", 3)), R"(a\x00b)");
  EXPECT_EQ(printable("é \"C:\\x\" 車"), "é \"C:\\x\" 車");
}

TEST(Printable, SpellsOutBrokenUtf8) {
  EXPECT_EQ(printable("a\xff"), R"(a\xff)");
  EXPECT_EQ(printable("\xe8\xbb."), R"(\xe8\xbb.)");
  EXPECT_EQ(printable("\xf0"), R"(\xf0)");
  EXPECT_EQ(printable("\xe9\x1b\x1b\x1b"), R"(\xe9\x1b\x1b\x1b)");
  EXPECT_EQ(printable("\x9b車車\x9b"), R"(\x9b車車\x9b)");
}

}  // namespace
}  // namespace trajudge::report
