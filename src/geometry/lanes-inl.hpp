// A vector of doubles that behaves like one double, so that formulas written for a scalar type run
// in kernels as they are. It has Highway's toggling guard; include it after <hwy/foreach_target.h>.
#if defined(TRAJUDGE_GEOMETRY_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRAJUDGE_GEOMETRY_LANES_INL
#undef TRAJUDGE_GEOMETRY_LANES_INL
#else
#define TRAJUDGE_GEOMETRY_LANES_INL
#endif

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {

// Nothing here is forced inline: a formula has no instruction set until it is inside its kernel.
// Mark kernels HWY_FLATTEN instead.
struct alignas(sizeof(hn::Vec<Doubles>)) Lanes {
  static constexpr std::size_t count = lanes_of<Doubles>;

  Lanes() = default;
  explicit Lanes(double value) : v(hn::Set(Doubles(), value)) {}
  Lanes(const hn::Vec<Doubles>& vector) : v(vector) {}

  static Lanes load(const double* values) { return hn::LoadU(Doubles(), values); }
  void store(double* values) const { hn::StoreU(v, Doubles(), values); }

  /// Lane i is `value(i)`.
  template <class Source>
  static Lanes gather(const Source& value) {
    std::array<double, count> values;
    for (std::size_t i = 0; i < count; ++i) values[i] = value(i);
    return load(values.data());
  }
  double operator[](std::size_t lane) const { return to_array(Doubles(), v)[lane]; }

  hn::Vec<Doubles> v;
};

struct LaneMask {
  hn::Mask<Doubles> bits;
};

inline Lanes operator+(const Lanes& a, const Lanes& b) { return a.v + b.v; }
inline Lanes operator-(const Lanes& a, const Lanes& b) { return a.v - b.v; }
inline Lanes operator*(const Lanes& a, const Lanes& b) { return a.v * b.v; }
inline Lanes operator/(const Lanes& a, const Lanes& b) { return a.v / b.v; }
inline Lanes operator-(const Lanes& a) { return hn::Neg(a.v); }
inline void operator+=(Lanes& a, const Lanes& b) { a = a + b; }
inline void operator-=(Lanes& a, const Lanes& b) { a = a - b; }
inline LaneMask operator<(const Lanes& a, const Lanes& b) { return {a.v < b.v}; }
inline LaneMask operator==(const Lanes& a, const Lanes& b) { return {a.v == b.v}; }
inline LaneMask operator&(const LaneMask& a, const LaneMask& b) {
  return {hn::And(a.bits, b.bits)};
}
inline LaneMask operator|(const LaneMask& a, const LaneMask& b) { return {hn::Or(a.bits, b.bits)}; }
inline bool any(const LaneMask& a) { return !hn::AllFalse(Doubles(), a.bits); }
inline LaneMask is_number(const Lanes& a) { return {hn::Not(hn::IsNaN(a.v))}; }

inline Lanes select(const LaneMask& condition, const Lanes& yes, const Lanes& no) {
  return hn::IfThenElse(condition.bits, yes.v, no.v);
}
inline Lanes abs(const Lanes& a) { return hn::Abs(a.v); }
inline Lanes min(const Lanes& a, const Lanes& b) { return hn::Min(a.v, b.v); }
inline Lanes max(const Lanes& a, const Lanes& b) { return hn::Max(a.v, b.v); }
inline Lanes sqrt(const Lanes& a) { return hn::Sqrt(a.v); }

}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
