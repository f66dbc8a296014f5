#include "tests/layout/mismatch.hpp"

limen::test::Enclosing cxx_enclosing;
limen::test::Identical cxx_identical;
