#pragma once

namespace limen::test {

/// Has the same size under both compilers, but its members are in another order.
struct Reordered {
#ifdef __CUDACC__
  float first;
  int second;
#else
  int second;
  float first;
#endif
};

struct Enclosing {
  Reordered member;
};

struct Identical {
  char first;
  double second;
};

}  // namespace limen::test
