#include "trajudge/io/pose_table.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "trajudge/io/input_file.hpp"

namespace trajudge::io {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refuses;

struct PoseTable : ::testing::Test {
  testing::ScratchDir dir;
  Warnings warnings;

  PoseSeries read(std::string_view text, const PoseTableOptions& options = {}) {
    return read_pose_table(dir.write("a.txt", text), options, warnings);
  }

  /// A TUM file with these stamps, in which x counts the rows.
  PoseSeries read_stamps(const std::vector<double>& stamps) {
    std::string text;
    int x = 0;
    for (const double stamp : stamps) text += fmt::format("{} {} 0 0 0 0 0 1\n", stamp, x++);
    return read(text);
  }
};

TEST_F(PoseTable, EveryLayoutGivesTheSamePose) {
  const char* const rostopic_echo =
      "%time,field.header.stamp,field.pose.position.x,field.pose.position.y,"
      "field.pose.position.z,field.pose.orientation.x,field.pose.orientation.y,"
      "field.pose.orientation.z,field.pose.orientation.w\n9,1500000000,1,2,3,0,0,0.6,0.8";
  // At (1, 2, 3), turned about z by 2·atan(3/4).
  for (const char* text : {
           "1.5 1 2 3 0 0 0.6 0.8",
           "7 1.5 1 2 3 0 0 0.6 0.8",
           "1.5 7 1 2 3 0 0 0.6 0.8",
           "1.5 a.png 1 2 3 0 0 0.6 0.8 9 9",
           "1.5 1 2 3 0 0 1.2 1.6",
           "1700000000000000000,1,2,3,0.8,0,0,0.6",
           "QW;QX;QY;QZ;Time;X;Y;Z\n0,8;0;0;0,6;1,5;1;2;3",
           rostopic_echo,
           "t,x_mm,y_mm,z_mm,yaw [deg]\n1.5,1000,2000,3000,73.73979529168804",
           "0.28 -0.96 0 1 0.96 0.28 0 2 0 0 1 3",
           "4 0.28 -0.96 0 1 0.96 0.28 0 2 0 0 1 3",
           "1.5 0.28 -0.96 0 1 0.96 0.28 0 2 0 0 1 3 0 0 0 1",
           "0.28 0.96 0 0 -0.96 0.28 0 0 0 0 1 0 1 2 3 1",
           "0.28 -0.96 0 1\n0.96 0.28 0 2\n0 0 1 3\n0 0 0 1",
       }) {
    SCOPED_TRACE(text);
    const PoseSeries poses = read(text);
    ASSERT_EQ(poses.size(), 1);
    EXPECT_EQ(poses.position(0), (Vector3{1, 2, 3}));
    EXPECT_LT(geodesic_angle(poses.orientation(0), Quaternion{0, 0, 0.6, 0.8}), 1e-14);
    EXPECT_TRUE(!poses.timed() || poses.times[0] == 1.5 || poses.times[0] == 1.7e9);
  }
}

TEST_F(PoseTable, AmbiguousLayoutsNeedNames) {
  const char* const text = "1 2 3 0 0 0.6 0.8\n";
  EXPECT_THAT([&] { read(text); }, refuses("a.txt:1", "7 fields", "--est_columns"));
  EXPECT_THAT(read(text, {.columns = {"x", "y", "z", "qx", "qy", "qz", "qw"}}).z, ElementsAre(3));
  EXPECT_THAT([&] { read("t,x,y,yaw\n0,0,0,90\n"); }, refuses("a.txt:2", "degrees"));
}

TEST_F(PoseTable, AHeightThatIsTextIsNotTakenForZero) {
  EXPECT_THAT([&] { read("t,x,y,z\n0,1,2,low\n1,1,2,low\n"); },
              refuses("a.txt:2", "'z' holds text"));
}

TEST_F(PoseTable, ARoundedMatrixBecomesTheNearestRotation) {
  const PoseSeries poses = read("0.7071 -0.7071 0 0 0.7071 0.7071 0 0 0 0 1 0");
  EXPECT_NEAR(rotation_angle(poses.orientation(0)), std::numbers::pi / 4, 1e-15);
}

TEST_F(PoseTable, UnusableRowsAreDroppedAndCounted) {
  EXPECT_EQ(read("0 0 0 0 0 0 0 1\n1 nan 0 0 0 0 0 1\n2 0 0 0 0 0 0 0\n3 0 0 0 0 0 0 1\n").size(),
            2);
  EXPECT_THAT(warnings.messages(), Contains(HasSubstr("a.txt:2: dropped 2 rows")));
}

TEST_F(PoseTable, DisorderIsSortedButASecondRunIsRefused) {
  EXPECT_THAT(read_stamps({0, 2, 1, 3, 4}).x, ElementsAre(0, 2, 1, 3, 4));
  EXPECT_THAT(read_stamps({4, 3, 2, 1, 0}).x, ElementsAre(4, 3, 2, 1, 0));
  EXPECT_THAT([&] { read_stamps({0, 1, 2, 3, 0, 1, 2}); }, refuses("a.txt:5", "two runs"));
  EXPECT_THAT([&] { read_stamps({0, 0, 0, 0}); }, refuses("every stamp is 0"));
  EXPECT_THAT([&] { read_stamps({5, 5, 5, 5}); }, refuses("4 rows share 1 stamp", "5.0 s"));
}

TEST_F(PoseTable, WritingKeepsEveryNanosecond) {
  write_tum(dir.path() / "b.tum",
            read("1403715524907143168,1,2,3,1,0,0,0\n1403715524907143268,1,2,0.1,1,0,0,0\n"));
  EXPECT_EQ(read_file(dir.path() / "b.tum", mebibyte),
            "1403715524.907143168 1 2 3 0 0 0 1\n1403715524.907143268 1 2 0.1 0 0 0 1\n");
}

}  // namespace
}  // namespace trajudge::io
