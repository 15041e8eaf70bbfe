#pragma once

#include <gmock/gmock.h>

#include "trajudge/base/error.hpp"

namespace trajudge::testing {

/// Matches a callable that throws Error with each of `parts` in its message.
template <class... Parts>
auto refuses(const Parts&... parts) {
  return ::testing::ThrowsMessage<Error>(::testing::AllOf(::testing::HasSubstr(parts)...));
}

}  // namespace trajudge::testing
