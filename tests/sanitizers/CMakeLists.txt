# flags.cmake links it. Other builds only compile it, so that it stays current.
if(NOT LIMEN_SANITIZE)
  add_library(sanitizing OBJECT options.cpp)
endif()
