#include "trajudge/io/urdf.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace trajudge::io {
namespace {

using testing::refuses;

std::string joint(std::string_view name, std::string_view content = "") {
  return fmt::format(
      "<joint\nname='{0}' type='continuous'><parent link='base'/><child link='{0}'/>{1}</joint>\n",
      name, content);
}

Robot read(const std::string& joints) {
  const testing::ScratchDir folder;
  Warnings warnings;
  return read_urdf(folder.write("a.urdf", "<robot>" + joints + "</robot>"), warnings);
}

TEST(Urdf, AnOriginMayHaveAQuaternion) {
  const Robot robot = read(joint("a", "<origin quat_xyzw='0 0\n\t3 4'/>"));
  EXPECT_DOUBLE_EQ(robot.joints()[0].origin.rotation.z, 0.6);
  EXPECT_DOUBLE_EQ(robot.joints()[0].origin.rotation.w, 0.8);
  EXPECT_THAT([] { read(joint("a", "<origin quat_xyzw='0 0 0 1' rpy='0 0 0'/>")); },
              refuses("both"));
  EXPECT_THAT([] { read(joint("a", "<origin quat_xyzw='0 0 0 0'/>")); }, refuses("is zero"));
}

TEST(Urdf, AMimicOfAMimicFollowsTheFirstJoint) {
  const Robot robot = read(joint("c", "<mimic joint='b' multiplier='3' offset='5'/>") +
                           joint("b", "<mimic joint='a' multiplier='2' offset='1'/>") + joint("a"));
  const Mimic mimic = robot.joints()[0].mimic.value_or(Mimic{});
  EXPECT_EQ(mimic.leader, 2U);
  EXPECT_EQ(mimic.multiplier, 6);
  EXPECT_EQ(mimic.offset, 8);
  EXPECT_THAT([] { read(joint("a", "<mimic joint='b'/>") + joint("b", "<mimic joint='a'/>")); },
              refuses("loop"));
}

TEST(Urdf, OnlyALimitMayBeInfinite) {
  EXPECT_EQ(read(joint("a", "<limit velocity='inf'/>")).joints().size(), 1U);
  EXPECT_THAT([] { read(joint("a") + joint("b", "<axis xyz='inf 0 0'/>")); },
              refuses("a.urdf:3: joint 'b'", "three numbers"));
}

}  // namespace
}  // namespace trajudge::io
