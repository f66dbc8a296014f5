add_executable(compute_bench main.cpp dump.cpp rows.cpp scenes.cpp timing.cpp)
target_link_libraries(compute_bench PRIVATE limen_recipe_io CLI11::CLI11)
target_compile_definitions(compute_bench PRIVATE LIMEN_SAMPLES="${PROJECT_SOURCE_DIR}/assets/samples")

if(LIMEN_HAS_CUDA)
  add_library(cub_peer MODULE cub_peer.cu)
  target_link_libraries(cub_peer PRIVATE CUDA::cudart_static)
  set_target_properties(cub_peer PROPERTIES PREFIX "" DISABLE_PRECOMPILE_HEADERS ON
                                            LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(compute_bench cub_peer)
endif()
