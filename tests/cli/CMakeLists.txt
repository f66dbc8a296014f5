add_executable(cli_tests command_line_test.cpp)
target_link_libraries(cli_tests PRIVATE limen_cli limen_test_files GTest::gtest_main nlohmann_json::nlohmann_json)
gtest_discover_tests(cli_tests)
