#include "trajudge/base/parameters.hpp"

#include <cmath>

#include "support/errors.hpp"

namespace trajudge {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refuses;

TEST(ParameterReader, KeepsDefaultsAndRecordsWhatIsInForce) {
  ParameterReader reader({{"a", 2.0}});
  double a = 1;
  int b = 7;
  reader.read("a", a);
  reader.read("b", b);
  EXPECT_EQ(a, 2);
  EXPECT_EQ(b, 7);
  EXPECT_EQ(reader.effective().find("b")->value, ParameterValue(7.0));
}

TEST(ParameterReader, ReadsOneValueOrNoneAsAList) {
  ParameterReader reader({{"one", "x"}, {"none", std::vector<double>{}}});
  std::vector<std::string> names;
  reader.read("one", names);
  EXPECT_THAT(names, ElementsAre("x"));
  reader.read("none", names);
  EXPECT_TRUE(names.empty());
}

TEST(ParameterReader, RefusalNamesOriginKeyAndValue) {
  ParameterTree tree{{"half", 1.5}, {"nan", NAN}};
  tree.set("speed", "fast", "car.yaml:3");
  ParameterReader reader(tree);
  double number = 0;
  int whole = 0;
  EXPECT_THAT([&] { reader.read("speed", number); }, refuses("car.yaml:3", "speed = fast"));
  EXPECT_THAT([&] { reader.read("half", whole); }, refuses("whole number"));
  EXPECT_THAT([&] { reader.read("nan", number); }, refuses("finite"));
}

TEST(ParameterReader, WarnsOfUnknownKeysWithTheNearestKnown) {
  ParameterReader reader({{"safty.scale", 1.0}, {"unused", true}});
  double value = 0;
  reader.read("source.scale", value);
  reader.read("safety.scale", value);
  reader.ignore("unused");
  Warnings warnings;
  reader.warn_of_unknown_keys(warnings);
  EXPECT_THAT(warnings.messages(), ElementsAre(HasSubstr("did you mean safety.scale?")));
}

TEST(Warnings, AreUniqueAndBounded) {
  Warnings warnings;
  warnings.add("same");
  warnings.add("same");
  EXPECT_EQ(warnings.messages().size(), 1);
  for (int i = 0; i < 1000; ++i) warnings.add(std::to_string(i));
  EXPECT_EQ(warnings.messages().size(), Warnings::max_messages + 1);
}

}  // namespace
}  // namespace trajudge
