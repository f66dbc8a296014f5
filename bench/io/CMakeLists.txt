add_executable(bench_io time_file.cpp)
target_link_libraries(bench_io PRIVATE limen_export)
add_executable(bench_outlines time_outlines.cpp)
target_link_libraries(bench_outlines PRIVATE limen_io)

if(TARGET GIF::GIF AND TARGET PkgConfig::spng)
  add_executable(bench_codecs compare_codecs.cpp library_codecs.cpp)
  target_link_libraries(bench_codecs PRIVATE limen_io GIF::GIF PNG::PNG PkgConfig::spng TIFF::TIFF)
endif()
