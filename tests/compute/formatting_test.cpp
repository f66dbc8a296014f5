#include "gpu/core/formatting.hpp"

#include <gtest/gtest.h>

#include "gpu/recipe/step_text.hpp"

namespace limen::test {
namespace {

TEST(FormatNumber, UsesExponentOnlyAtExtremeMagnitudes) {
  EXPECT_EQ(format_number(100000.0), "100000");
  EXPECT_EQ(format_number(-3e9F), "-3000000000");
  EXPECT_EQ(format_number(0.0001F), "0.0001");
  EXPECT_EQ(format_number(0.65F), "0.65");
  EXPECT_EQ(format_number(0.0), "0");
  EXPECT_EQ(format_number(2.5e-5), "2.5e-05");
  EXPECT_EQ(format_number(1e16), "1e+16");
}

TEST(FormatNumber, PreservesNumbersInStepText) {
  EXPECT_EQ(format_step(parse_step("threshold low=0.0005 high=100000")),
            "threshold low=0.0005 high=100000 exclude=none");
}

}  // namespace
}  // namespace limen::test
