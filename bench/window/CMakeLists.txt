add_executable(window_bench main.cpp analyses.cpp interactions.cpp)
target_link_libraries(window_bench PRIVATE limen_ui window_driver CLI11::CLI11)
