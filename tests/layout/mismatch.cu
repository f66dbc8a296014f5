#include "tests/layout/mismatch.hpp"

limen::test::Enclosing cuda_enclosing;
limen::test::Identical cuda_identical;
