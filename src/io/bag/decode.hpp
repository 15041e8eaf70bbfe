#pragma once

#include <fmt/format.h>

#include "trajudge/base/error.hpp"
#include "trajudge/io/bag.hpp"

namespace trajudge::io {

/// Returns `decoder(message.data)`. A refusal gets the file, the topic and the time.
template <class Decoder>
decltype(auto) decode(const Bag& bag, const BagMessage& message, const Decoder& decoder) {
  const BagTopic& topic = bag.topics()[message.topic];
  if (topic.encoding != "cdr") {
    throw Error(fmt::format("{}: the encoding is {:?}; only cdr, that of ROS 2, can be read",
                            bag.locate(message), topic.encoding));
  }
  try {
    return decoder(message.data);
  } catch (const Error& error) {
    throw Error(fmt::format(
        "{}: the message cannot be read as {}: {}; the bag is damaged, or it was recorded with "
        "another version of that type",
        bag.locate(message), topic.type, error.what()));
  }
}

}  // namespace trajudge::io
