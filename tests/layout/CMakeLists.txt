if(NOT LIMEN_HAS_CUDA)
  return()
endif()

# The test reads these libraries' debug information. Released programs do without it.
foreach(library limen_headers limen_core limen_ops limen_analysis limen_filters limen_recipe limen_cuda limen_cuda_driver)
  target_compile_options(${library} PRIVATE -g)
endforeach()
# GCC otherwise describes Backend only in the object file that has its vtable.
set_property(SOURCE ${PROJECT_SOURCE_DIR}/gpu/core/backend.cpp TARGET_DIRECTORY limen_core
             APPEND PROPERTY COMPILE_OPTIONS -femit-class-debug-always)
target_link_options(limen_core INTERFACE $<$<CONFIG:Release>:LINKER:--strip-debug>)

# One type with two layouts, which the comparison must report.
add_library(layout_mismatch_cxx STATIC mismatch.cpp)
add_library(layout_mismatch_cuda STATIC mismatch.cu)
foreach(library layout_mismatch_cxx layout_mismatch_cuda)
  target_compile_options(${library} PRIVATE -g)
  target_include_directories(${library} PRIVATE ${PROJECT_SOURCE_DIR})
  set_target_properties(${library} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endforeach()

add_executable(layout_test layout_test.cpp type_layouts.cpp)
target_link_libraries(layout_test PRIVATE limen_core PkgConfig::libdw GTest::gmock GTest::gtest_main)
foreach(library limen_core limen_ops limen_analysis limen_filters limen_recipe limen_cuda limen_cuda_driver layout_mismatch_cxx layout_mismatch_cuda)
  string(TOUPPER ${library}_PATH macro)
  target_compile_definitions(layout_test PRIVATE ${macro}="$<TARGET_FILE:${library}>")
  add_dependencies(layout_test ${library})
endforeach()
gtest_discover_tests(layout_test)
