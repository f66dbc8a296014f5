add_executable(presets_test presets_test.cpp stain_presets_test.cpp ../compute/support.cpp)
target_link_libraries(presets_test PRIVATE limen_recipe_io GTest::gmock GTest::gtest_main)
optimise_test(presets_test)
gtest_discover_tests(presets_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
