# The required C++ compiler, and the flags of all host code.
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${LIMEN_WERROR})

# Without FMA contraction both back ends round identically. The other two flags let sqrt and select loops vectorise.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-ffp-contract=off;-fno-math-errno;-fno-trapping-math>")

if(LIMEN_APP)
  set(min_gcc_version 16)
else()
  set(min_gcc_version 13)
endif()
if(LIMEN_SANITIZE)
  include(${PROJECT_SOURCE_DIR}/tests/sanitizers/flags.cmake)
elseif(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS min_gcc_version)
  message(FATAL_ERROR "Limen needs GCC ${min_gcc_version} or later, but ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX and configure with --fresh; "
                      "docs/install.md says where to get the compiler.")
else()
  # The systems that run Limen have an older libstdc++ and libgcc_s. The static libgcc supplies arithmetic that they
  # lack; the unwinder stays shared, so that the process has only one.
  set(version_script LINKER:--export-dynamic LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exported_symbols.map)
  add_link_options(-static-libstdc++ "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${version_script}>")
  string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -lgcc")
endif()
