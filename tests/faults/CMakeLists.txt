# A CUDA driver, a pwrite() and a flock() that fail on request.
add_library(fakes OBJECT fakes/driver.cpp fakes/disk.cpp fakes/locks.cpp)
target_link_libraries(fakes PUBLIC limen_ui)
target_link_options(fakes PUBLIC LINKER:--wrap=pwrite LINKER:--wrap=flock)

add_executable(limen_with_faults fakes/main.cpp)
target_link_libraries(limen_with_faults PRIVATE fakes limen_program)

add_executable(fault_test device_test.cpp files_test.cpp monkey_tester.cpp monkey_test.cpp)
target_link_libraries(fault_test PRIVATE fakes window_driver limen_test_files GTest::gtest_main nlohmann_json::nlohmann_json)
add_dependencies(fault_test limen_with_faults)
gtest_discover_tests(fault_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

if(LIMEN_HAS_CUDA)
  add_executable(cuda_start_test cuda_start_test.cpp)
  target_link_libraries(cuda_start_test PRIVATE limen_test_files GTest::gtest_main)
  foreach(call DriverGetVersion GetDeviceCount GetDeviceProperties GetDeviceProperties_v2 FuncGetAttributes)
    target_link_options(cuda_start_test PRIVATE -Wl,--wrap=cuda${call})
  endforeach()
  gtest_discover_tests(cuda_start_test)
endif()
