/* Added by cuready port. Arithmetic on CUDA's vector types, standing in for the samples'
 * helper_math.h and cutil_math.h, which are no part of the toolkit. */
#ifndef CUREADY_VECTOR_MATH_H
#define CUREADY_VECTOR_MATH_H

#include <cuda_runtime.h>
#include <math.h>

typedef unsigned int uint;
typedef unsigned short ushort;

#define CUREADY_MATH inline __host__ __device__

/* Lists apply(member, extra) for each member of a vector. */
#define CUREADY_EACH2(apply, extra) apply(x, extra), apply(y, extra)
#define CUREADY_EACH3(apply, extra) CUREADY_EACH2(apply, extra), apply(z, extra)
#define CUREADY_EACH4(apply, extra) CUREADY_EACH3(apply, extra), apply(w, extra)

/* Expands define(Scalar, length) for each length, and for each scalar type too. */
#define CUREADY_LENGTHS(define, Scalar) define(Scalar, 2) define(Scalar, 3) define(Scalar, 4)
#define CUREADY_VECTORS(define) \
  CUREADY_LENGTHS(define, float) CUREADY_LENGTHS(define, int) CUREADY_LENGTHS(define, uint)

/* A function whose result has the members apply(member, extra). */
#define CUREADY_MAP(Scalar, n, signature, apply, extra)     \
  CUREADY_MATH Scalar##n signature {                        \
    return make_##Scalar##n(CUREADY_EACH##n(apply, extra)); \
  }

#define CUREADY_OF_BOTH(member, op) left.member op right.member
#define CUREADY_OF_LEFT(member, op) left.member op right
#define CUREADY_OF_RIGHT(member, op) left op right.member
#define CUREADY_OF_ONE(member, function) function(vector.member)
#define CUREADY_OF_TWO(member, function) function(left.member, right.member)
#define CUREADY_OF_SCALAR(member, unused) scalar

#define CUREADY_OPERATOR(Scalar, n, op)                                                     \
  CUREADY_MAP(Scalar, n, operator op(Scalar##n left, Scalar##n right), CUREADY_OF_BOTH, op) \
  CUREADY_MAP(Scalar, n, operator op(Scalar##n left, Scalar right), CUREADY_OF_LEFT, op)    \
  CUREADY_MAP(Scalar, n, operator op(Scalar left, Scalar##n right), CUREADY_OF_RIGHT, op)   \
  CUREADY_MATH void operator op##=(Scalar##n& left, Scalar##n right) {                      \
    left = left op right;                                                                   \
  }                                                                                         \
  CUREADY_MATH void operator op##=(Scalar##n& left, Scalar right) {                         \
    left = left op right;                                                                   \
  }

#define CUREADY_BASICS(Scalar, n)                                                   \
  CUREADY_MAP(Scalar, n, make_##Scalar##n(Scalar scalar), CUREADY_OF_SCALAR, 0)     \
  CUREADY_MAP(Scalar, n, make_##Scalar##n(float##n vector), CUREADY_OF_ONE, Scalar) \
  CUREADY_MAP(Scalar, n, make_##Scalar##n(int##n vector), CUREADY_OF_ONE, Scalar)   \
  CUREADY_MAP(Scalar, n, make_##Scalar##n(uint##n vector), CUREADY_OF_ONE, Scalar)  \
  CUREADY_OPERATOR(Scalar, n, +)                                                    \
  CUREADY_OPERATOR(Scalar, n, -)                                                    \
  CUREADY_OPERATOR(Scalar, n, *)
CUREADY_VECTORS(CUREADY_BASICS)

#define CUREADY_DIVISION(Scalar, n) CUREADY_OPERATOR(Scalar, n, /)
CUREADY_LENGTHS(CUREADY_DIVISION, float)

#define CUREADY_NEGATION(Scalar, n) \
  CUREADY_MAP(Scalar, n, operator-(Scalar##n vector), CUREADY_OF_ONE, -)
CUREADY_LENGTHS(CUREADY_NEGATION, float)
CUREADY_LENGTHS(CUREADY_NEGATION, int)

#define CUREADY_RESIZING(Scalar)                                             \
  CUREADY_MATH Scalar##2 make_##Scalar##2(Scalar##3 from) {                  \
    return make_##Scalar##2(from.x, from.y);                                 \
  }                                                                          \
  CUREADY_MATH Scalar##3 make_##Scalar##3(Scalar##4 from) {                  \
    return make_##Scalar##3(from.x, from.y, from.z);                         \
  }                                                                          \
  CUREADY_MATH Scalar##3 make_##Scalar##3(Scalar##2 from, Scalar last = 0) { \
    return make_##Scalar##3(from.x, from.y, last);                           \
  }                                                                          \
  CUREADY_MATH Scalar##4 make_##Scalar##4(Scalar##3 from, Scalar last = 0) { \
    return make_##Scalar##4(from.x, from.y, from.z, last);                   \
  }
CUREADY_RESIZING(float)
CUREADY_RESIZING(int)
CUREADY_RESIZING(uint)

//: min max cuready_least
#ifndef __CUDACC__
inline int(min)(int left, int right) {
  return left < right ? left : right;
}
inline int(max)(int left, int right) {
  return left > right ? left : right;
}
#endif
#define CUREADY_EXTREMES(Scalar, n)                                                             \
  CUREADY_MAP(Scalar, n, (min)(Scalar##n left, Scalar##n right), CUREADY_OF_TWO, cuready_least) \
  CUREADY_MAP(Scalar, n, (max)(Scalar##n left, Scalar##n right), CUREADY_OF_TWO, cuready_most)
template <class Scalar>
CUREADY_MATH Scalar cuready_least(Scalar left, Scalar right) {
  return left < right ? left : right;
}
template <class Scalar>
CUREADY_MATH Scalar cuready_most(Scalar left, Scalar right) {
  return left > right ? left : right;
}
CUREADY_LENGTHS(CUREADY_EXTREMES, int)
CUREADY_LENGTHS(CUREADY_EXTREMES, uint)

//: fminf fmaxf fmodf floorf fabs
#define CUREADY_REALS(Scalar, n)                                                        \
  CUREADY_MAP(Scalar, n, fminf(Scalar##n left, Scalar##n right), CUREADY_OF_TWO, fminf) \
  CUREADY_MAP(Scalar, n, fmaxf(Scalar##n left, Scalar##n right), CUREADY_OF_TWO, fmaxf) \
  CUREADY_MAP(Scalar, n, fmodf(Scalar##n left, Scalar##n right), CUREADY_OF_TWO, fmodf) \
  CUREADY_MAP(Scalar, n, floorf(Scalar##n vector), CUREADY_OF_ONE, floorf)              \
  CUREADY_MAP(Scalar, n, fabs(Scalar##n vector), CUREADY_OF_ONE, fabsf)
CUREADY_LENGTHS(CUREADY_REALS, float)

//: abs
#define CUREADY_ABS(Scalar, n) CUREADY_MAP(Scalar, n, abs(Scalar##n vector), CUREADY_OF_ONE, abs)
CUREADY_LENGTHS(CUREADY_ABS, int)

//: clamp
CUREADY_MATH float clamp(float value, float low, float high) {
  return fmaxf(low, fminf(value, high));
}
CUREADY_MATH int clamp(int value, int low, int high) {
  return cuready_most(low, cuready_least(value, high));
}
CUREADY_MATH uint clamp(uint value, uint low, uint high) {
  return cuready_most(low, cuready_least(value, high));
}
#define CUREADY_OF_RANGE(member, unused) clamp(value.member, low.member, high.member)
#define CUREADY_CLAMP(Scalar, n)                                                                  \
  CUREADY_MAP(Scalar, n, clamp(Scalar##n value, Scalar##n low, Scalar##n high), CUREADY_OF_RANGE, \
              0)                                                                                  \
  CUREADY_MATH Scalar##n clamp(Scalar##n value, Scalar low, Scalar high) {                        \
    return clamp(value, make_##Scalar##n(low), make_##Scalar##n(high));                           \
  }
CUREADY_VECTORS(CUREADY_CLAMP)

//: dot
#define CUREADY_DOT(Scalar)                                                         \
  CUREADY_MATH Scalar dot(Scalar##2 left, Scalar##2 right) {                        \
    return left.x * right.x + left.y * right.y;                                     \
  }                                                                                 \
  CUREADY_MATH Scalar dot(Scalar##3 left, Scalar##3 right) {                        \
    return left.x * right.x + left.y * right.y + left.z * right.z;                  \
  }                                                                                 \
  CUREADY_MATH Scalar dot(Scalar##4 left, Scalar##4 right) {                        \
    return dot(make_##Scalar##3(left), make_##Scalar##3(right)) + left.w * right.w; \
  }
CUREADY_DOT(float)
CUREADY_DOT(int)
CUREADY_DOT(uint)

//: length normalize
#define CUREADY_NORM(Scalar, n)                      \
  CUREADY_MATH float length(float##n vector) {       \
    return sqrtf(dot(vector, vector));               \
  }                                                  \
  CUREADY_MATH float##n normalize(float##n vector) { \
    return vector * (1.0f / length(vector));         \
  }
CUREADY_LENGTHS(CUREADY_NORM, float)

//: cross
CUREADY_MATH float3 cross(float3 left, float3 right) {
  return make_float3(left.y * right.z - left.z * right.y, left.z * right.x - left.x * right.z,
                     left.x * right.y - left.y * right.x);
}

//: reflect
CUREADY_MATH float3 reflect(float3 ray, float3 normal) {
  return ray - 2.0f * normal * dot(normal, ray);
}

//: lerp
#define CUREADY_LERP(Scalar, n)                                           \
  CUREADY_MATH Scalar##n lerp(Scalar##n from, Scalar##n to, float part) { \
    return from + part * (to - from);                                     \
  }
CUREADY_LERP(float, )
CUREADY_LENGTHS(CUREADY_LERP, float)

//: fracf
#define CUREADY_FRACTION(Scalar, n)               \
  CUREADY_MATH Scalar##n fracf(Scalar##n value) { \
    return value - floorf(value);                 \
  }
CUREADY_FRACTION(float, )
CUREADY_LENGTHS(CUREADY_FRACTION, float)

//: smoothstep
#define CUREADY_SMOOTHSTEP(Scalar, n)                                                \
  CUREADY_MATH Scalar##n smoothstep(Scalar##n from, Scalar##n to, Scalar##n value) { \
    const Scalar##n part = clamp((value - from) / (to - from), 0.0f, 1.0f);          \
    return part * part * (3.0f - 2.0f * part);                                       \
  }
CUREADY_SMOOTHSTEP(float, )
CUREADY_LENGTHS(CUREADY_SMOOTHSTEP, float)

//:
#endif /* CUREADY_VECTOR_MATH_H */
