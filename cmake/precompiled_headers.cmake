# Parsing the standard library's headers would take half of the build's time.

# Defines the target `name`, which precompiles gpu/core/precompiled.hpp and the further arguments with the current
# directory's flags.
function(add_precompiled_headers name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_precompile_headers(${name} PRIVATE ${PROJECT_SOURCE_DIR}/gpu/core/precompiled.hpp ${ARGN})
endfunction()

# Makes the targets under `directory` use the headers of `owner`, unless they have their own or disable them.
function(reuse_precompiled_headers owner directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(own_headers ${target} PRECOMPILE_HEADERS)
    get_target_property(is_disabled ${target} DISABLE_PRECOMPILE_HEADERS)
    get_target_property(type ${target} TYPE)
    if(NOT own_headers AND NOT is_disabled AND NOT type STREQUAL INTERFACE_LIBRARY)
      target_precompile_headers(${target} REUSE_FROM ${owner})
    endif()
  endforeach()
  get_directory_property(subdirectories DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    reuse_precompiled_headers(${owner} ${subdirectory})
  endforeach()
endfunction()
