# Optimisation saves more run time than it costs in compile time only for reference code and synthetic scenes.
set(CMAKE_CXX_FLAGS_RELEASE "-O0 -DNDEBUG")
function(optimise_test target)
  if(LIMEN_SANITIZE)
    target_compile_options(${target} PRIVATE -O1)
  else()
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2>)
  endif()
  target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/gpu/core/precompiled.hpp <gmock/gmock.h>)
endfunction()

# The precompiled headers are valid only with GoogleTest's definitions.
add_compile_definitions(GTEST_HAS_PTHREAD=1)

# Each directory with a CMakeLists.txt is one test program.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
if(NOT LIMEN_APP)
  list(FILTER suites INCLUDE REGEX "/(compute|layout)/CMakeLists.txt$")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()

add_precompiled_headers(limen_test_headers <gmock/gmock.h> <random>)
target_link_libraries(limen_test_headers PRIVATE GTest::gmock)
reuse_precompiled_headers(limen_test_headers ${CMAKE_CURRENT_SOURCE_DIR})
