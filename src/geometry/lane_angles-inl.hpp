// What the formulas of SO(3) and SE(3) need of Lanes. This header has Highway's toggling guard.
#if defined(TRAJUDGE_GEOMETRY_LANE_ANGLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRAJUDGE_GEOMETRY_LANE_ANGLES_INL
#undef TRAJUDGE_GEOMETRY_LANE_ANGLES_INL
#else
#define TRAJUDGE_GEOMETRY_LANE_ANGLES_INL
#endif

#include <hwy/contrib/math/math-inl.h>

#include "geometry/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {

inline Lanes sin(const Lanes& a) { return hn::Sin(Doubles(), a.v); }
inline Lanes cos(const Lanes& a) { return hn::Cos(Doubles(), a.v); }
/// For x ≥ 0, which is all that the formulas ask.
inline Lanes atan2(const Lanes& y, const Lanes& x) { return hn::Atan(Doubles(), y.v / x.v); }

}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
