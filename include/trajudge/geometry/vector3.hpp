#pragma once

#include <cmath>
#include <type_traits>

// The formulas of SO(3) and SE(3) are written once, over a scalar type S: double, or the lanes of
// a vector kernel. They must be inlined to take on the instruction set of such a kernel.
#define TRAJUDGE_FORMULA [[gnu::always_inline]] inline

namespace trajudge {

/// A choice without a branch, which lane types overload.
inline double select(bool condition, double yes, double no) { return condition ? yes : no; }

template <class S>
struct BasicVector3 {
  S x{0};
  S y{0};
  S z{0};

  friend bool operator==(const BasicVector3&, const BasicVector3&) = default;
};
using Vector3 = BasicVector3<double>;

template <class S>
TRAJUDGE_FORMULA BasicVector3<S> operator+(const BasicVector3<S>& a, const BasicVector3<S>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class S>
TRAJUDGE_FORMULA BasicVector3<S> operator-(const BasicVector3<S>& a, const BasicVector3<S>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class S>
TRAJUDGE_FORMULA BasicVector3<S> operator-(const BasicVector3<S>& a) {
  return {-a.x, -a.y, -a.z};
}

template <class S>
TRAJUDGE_FORMULA BasicVector3<S> operator*(const std::type_identity_t<S>& scale,
                                           const BasicVector3<S>& a) {
  return {scale * a.x, scale * a.y, scale * a.z};
}

template <class S>
TRAJUDGE_FORMULA S dot(const BasicVector3<S>& a, const BasicVector3<S>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class S>
TRAJUDGE_FORMULA BasicVector3<S> cross(const BasicVector3<S>& a, const BasicVector3<S>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class S>
TRAJUDGE_FORMULA S norm(const BasicVector3<S>& a) {
  using std::sqrt;
  return sqrt(dot(a, a));
}

/// Three rows, so `m.y.z` is row 1, column 2.
template <class S>
struct BasicMatrix3 {
  BasicVector3<S> x;
  BasicVector3<S> y;
  BasicVector3<S> z;

  TRAJUDGE_FORMULA static BasicMatrix3 diagonal(const S& value) {
    const S zero{0};
    return {{value, zero, zero}, {zero, value, zero}, {zero, zero, value}};
  }
};
using Matrix3 = BasicMatrix3<double>;

template <class S>
TRAJUDGE_FORMULA BasicMatrix3<S> transposed(const BasicMatrix3<S>& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

template <class S>
TRAJUDGE_FORMULA BasicVector3<S> operator*(const BasicMatrix3<S>& m, const BasicVector3<S>& v) {
  return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}

template <class S>
TRAJUDGE_FORMULA BasicMatrix3<S> operator*(const BasicMatrix3<S>& a, const BasicMatrix3<S>& b) {
  const auto columns = transposed(b);
  return {columns * a.x, columns * a.y, columns * a.z};
}

/// [v]×, for which [v]× · u = v × u.
template <class S>
TRAJUDGE_FORMULA BasicMatrix3<S> cross_matrix(const BasicVector3<S>& v) {
  const S zero{0};
  return {{zero, -v.z, v.y}, {v.z, zero, -v.x}, {-v.y, v.x, zero}};
}

}  // namespace trajudge
