file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(model_test ${sources})
target_link_libraries(model_test PRIVATE limen_model GTest::gmock GTest::gtest_main)
gtest_discover_tests(model_test DISCOVERY_MODE PRE_TEST)
