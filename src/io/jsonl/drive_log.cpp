#include "trajudge/io/drive_log.hpp"

#include "trajudge/io/json_writer.hpp"

namespace trajudge::io {

void write_drive_log(OutputFile& file, std::span<const replay::DriveStep> steps) {
  JsonWriter json;
  for (const replay::DriveStep& step : steps) {
    json.clear();
    json.begin_object().field("t", step.time);
    json.field("x", step.pose.x).field("y", step.pose.y).field("yaw", step.pose.yaw);
    json.field("vx", step.command.vx).field("vy", step.command.vy).field("wz", step.command.wz);
    file.write(json.end_object().end_line().text());
  }
}

}  // namespace trajudge::io
