file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(limen_compute_tests ${sources})
target_link_libraries(limen_compute_tests PRIVATE limen_eval GTest::gmock)
optimise_test(limen_compute_tests)
gtest_discover_tests(limen_compute_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

# The loops for older processors are separate machine code.
foreach(instructions avx2 baseline)
  add_test(NAME compute_with_${instructions} COMMAND limen_compute_tests --gtest_filter=*cpu* --gtest_brief=1 ${instructions})
endforeach()
