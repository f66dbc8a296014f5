# Each directory with a CMakeLists.txt is one benchmark program.
file(GLOB programs CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(program IN LISTS programs)
  cmake_path(GET program PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
