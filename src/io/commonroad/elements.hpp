#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/xml_file.hpp"
#include "trajudge/base/warnings.hpp"
#include "trajudge/trajectory/objects.hpp"

namespace trajudge::io::commonroad {

using Node = pugi::xml_node;

/// One shape of a group, and where it lies in the group's frame.
struct Part {
  Shape shape;
  Pose2 offset;

  Pose2 placed(const Pose2& pose) const;

  /// In the group's frame. A circle gets 32 corners.
  Polygon outline() const;
};

struct Range {
  double first = 0;
  double last = 0;

  double middle() const { return (first + last) / 2; }
};

/// Reads the small elements that the others are made of. Refusals name the line.
class Elements {
 public:
  Elements(const XmlFile& file, Warnings& warnings) : file_(file), warnings_(warnings) {}

  [[noreturn]] void refuse(Node element, std::string_view problem) const;

  Node child(Node parent, const char* name) const;
  double number(Node element) const;
  double number(Node parent, const char* name) const { return number(child(parent, name)); }

  /// An exact value or an interval.
  Range range(Node element) const;

  Point2 point(Node element) const { return {number(element, "x"), number(element, "y")}; }
  Polyline points(Node parent, std::size_t least) const;

  /// The rectangles, circles and polygons in `parent`.
  std::vector<Part> parts(Node parent) const;

  /// Of a state. One that is only known to lie in an area is taken to be at its middle.
  Point2 position(Node state) const;

 private:
  std::optional<Shape> shape(Node element) const;

  const XmlFile& file_;
  Warnings& warnings_;
};

}  // namespace trajudge::io::commonroad
