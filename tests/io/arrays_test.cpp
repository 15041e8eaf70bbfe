#include <fmt/format.h>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "trajudge/io/npy.hpp"
#include "trajudge/io/zip.hpp"

namespace trajudge::io {
namespace {

using ::testing::ElementsAre;
using testing::refuses;
using namespace std::string_literals;

std::string npy_file(std::string_view type, bool fortran, std::string_view shape,
                     std::string_view data) {
  const auto header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", type,
                                  fortran ? "True" : "False", shape);
  return "\x93NUMPY\x01\x00"s + static_cast<char>(header.size()) + '\0' + header +
         std::string(data);
}

TEST(Npy, KeepsEveryDigitAndAlignsItsData) {
  const std::vector<double> values{0.1, -1e300, 5e-324, 4, 5, 6};
  const auto bytes = format_npy(values, std::vector<std::size_t>{2, 3});
  EXPECT_EQ((bytes.size() - 6 * sizeof(double)) % 64, 0U);
  const auto array = parse_npy(bytes, "a");
  EXPECT_EQ(array.values, values);
  EXPECT_THAT(array.shape, ElementsAre(2, 3));
}

TEST(Npy, ReadsOtherTypesAndOrders) {
  EXPECT_THAT(parse_npy(npy_file("|u1", true, "(2, 3)", "\1\4\2\5\3\6"), "a").values,
              ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(parse_npy(npy_file(">i2", false, "()", "\xff\xfe"), "a").values, ElementsAre(-2));
  const auto single =
      parse_npy(format_npy(std::vector{0.5}, std::vector<std::size_t>{1}, true), "a");
  EXPECT_TRUE(single.single_precision);
  EXPECT_THAT(single.values, ElementsAre(0.5));
}

TEST(Npy, RefusesWhatItCannotRead) {
  EXPECT_THAT([] { parse_npy(npy_file("|O", false, "(1,)", "pickle"), "a.npy"); },
              refuses("a.npy: ", "plain numbers"));
  EXPECT_THAT([] { parse_npy(npy_file("<f8", false, "(4294967296, 4294967296)", ""), "a"); },
              refuses("cut short"));
  EXPECT_THAT([] { parse_npy(npy_file("<f8", false, "(x,)", ""), "a"); }, refuses("damaged"));
}

TEST(Zip, KeepsMembersAndNoticesDamage) {
  const testing::ScratchDir folder;
  const auto path = folder.path() / "a.zip";
  const std::vector<ZipMember> members{
      {"stored.txt", "plain words"}, {"packed", std::string(300'000, 'x'), true}, {"empty", ""}};
  write_zip(path, members);
  const auto back = read_zip(path);
  ASSERT_EQ(back.size(), members.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    EXPECT_EQ(back[i].name, members[i].name);
    EXPECT_EQ(back[i].content, members[i].content);
    EXPECT_EQ(back[i].compressed, members[i].compressed);
  }
  EXPECT_THAT([&] { read_zip(path, 1000); }, refuses("more than 1000 bytes"));

  auto bytes = read_file(path, mebibyte);
  EXPECT_THAT([&] { read_zip(folder.write("cut.zip", bytes.substr(0, 99))); },
              refuses("cut short"));
  bytes[bytes.find("words")] = 'c';
  EXPECT_THAT([&] { read_zip(folder.write("bad.zip", bytes)); },
              refuses("'stored.txt' is damaged"));
}

}  // namespace
}  // namespace trajudge::io
