#pragma once

#include <fmt/format.h>

#include <concepts>

#include "io/bag/cdr_reader.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/bag.hpp"

namespace trajudge::io {

/// Returns what `decoder` makes of the message. One that takes a CdrReader serves ROS 1 and ROS 2;
/// one that takes the bytes is for a type of ROS 2 alone. A refusal gets the file, topic and time.
template <class Decoder>
decltype(auto) decode(const Bag& bag, const BagMessage& message, const Decoder& decoder) {
  const BagTopic& topic = bag.topics()[message.topic];
  constexpr bool serves_ros1 = std::invocable<Decoder, CdrReader&>;
  const Wire wire = serves_ros1 && topic.encoding == "ros1" ? Wire::ros1 : Wire::cdr;
  if (wire == Wire::cdr && topic.encoding != "cdr") {
    throw Error(fmt::format("{}: the encoding is {:?}; only cdr, that of ROS 2, {}can be read",
                            bag.locate(message), topic.encoding, serves_ros1 ? "and ros1 " : ""));
  }
  try {
    if constexpr (serves_ros1) {
      CdrReader reader(message.data, wire);
      return decoder(reader);
    } else {
      return decoder(message.data);
    }
  } catch (const Error& error) {
    throw Error(fmt::format(
        "{}: the message cannot be read as {}: {}; the bag is damaged, or it was recorded with "
        "another version of that type",
        bag.locate(message), topic.type, error.what()));
  }
}

}  // namespace trajudge::io
