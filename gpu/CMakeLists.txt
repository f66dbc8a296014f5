# Defines limen_<directory> from every source under `directory`. Further arguments are its dependencies.
function(add_directory_library directory)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*.cpp ${directory}/*.cu)
  add_library(limen_${directory} STATIC ${sources})
  target_link_libraries(limen_${directory} PUBLIC ${ARGN})
endfunction()

function(add_header_library directory)
  add_library(limen_${directory} INTERFACE)
  target_link_libraries(limen_${directory} INTERFACE ${ARGN})
endfunction()

add_directory_library(core)
target_include_directories(limen_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(limen_core PUBLIC LIMEN_HAS_CUDA=$<BOOL:${LIMEN_HAS_CUDA}>)

add_header_library(kernels limen_core)
add_directory_library(ops limen_kernels)
add_header_library(algorithms limen_ops)

add_directory_library(cpu limen_algorithms TBB::tbb PkgConfig::highway)
set_target_properties(limen_cpu PROPERTIES DISABLE_PRECOMPILE_HEADERS ON UNITY_BUILD OFF)
if(LIMEN_HAS_CUDA)
  add_directory_library(cuda limen_algorithms CUDA::cudart_static)
  set_target_properties(limen_cuda PROPERTIES DISABLE_PRECOMPILE_HEADERS ON UNITY_BUILD OFF)
endif()

add_directory_library(analysis limen_ops)
add_directory_library(filters limen_analysis)
# "every/FAMILY.hpp" includes that directory's headers, so a new filter needs only its entry in a type list.
foreach(family colour global local local/rules mask objects prepare region)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} filters/${family}/*.hpp)
  list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"")
  list(JOIN headers "\n" includes)
  file(CONFIGURE OUTPUT every/${family}.hpp CONTENT "${includes}\n")
endforeach()
target_include_directories(limen_filters PUBLIC ${CMAKE_CURRENT_BINARY_DIR})

add_directory_library(dispatch limen_filters limen_cpu)
set_target_properties(limen_dispatch PROPERTIES DISABLE_PRECOMPILE_HEADERS ON UNITY_BUILD OFF)
# GCC would move a rule's formula into the branch that uses it, and then fail to vectorise the loop.
set_property(SOURCE dispatch/cpu_backend.cpp PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-sink>)
get_target_property(sources limen_dispatch SOURCES)
if(LIMEN_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX without_toolkit)
  target_link_libraries(limen_dispatch PUBLIC limen_cuda)
else()
  list(FILTER sources EXCLUDE REGEX "\\.cu$")
endif()
set_target_properties(limen_dispatch PROPERTIES SOURCES "${sources}")
# Compiles the replacement for the CUDA driver in every build, so that it stays current.
add_library(limen_without_toolkit OBJECT dispatch/without_toolkit.cpp)
target_link_libraries(limen_without_toolkit PUBLIC limen_core)

add_directory_library(recipe limen_filters)
add_directory_library(eval limen_recipe limen_dispatch)
