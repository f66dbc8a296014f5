# Drives the application's window from another process, through X11. The benchmark uses it too.
file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp)
add_library(window_driver STATIC ${driver_sources})
target_link_libraries(window_driver PUBLIC limen_model PRIVATE PkgConfig::x11)
add_dependencies(window_driver limen)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(window_test ${sources})
target_link_libraries(window_test PRIVATE window_driver limen_test_files PkgConfig::libportal GTest::gmock GTest::gtest_main)
target_compile_definitions(window_test PRIVATE LIMEN_COMPILER="${CMAKE_CXX_COMPILER}"
                                               LIMEN_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures"
                                               LIMEN_OPENCV_HEADERS="${LIMEN_OPENCV_HEADERS}")
gtest_discover_tests(window_test DISCOVERY_MODE PRE_TEST)
