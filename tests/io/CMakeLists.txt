add_library(limen_test_files STATIC support/files.cpp support/make_tiff.cpp)
target_link_libraries(limen_test_files PUBLIC limen_batch GTest::gmock TIFF::TIFF)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(io_tests ${sources})
target_link_libraries(io_tests PRIVATE limen_test_files GTest::gtest_main JPEG::JPEG PNG::PNG stb::image)
gtest_discover_tests(io_tests)
