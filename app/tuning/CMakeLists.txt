file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(limen_tuning STATIC ${sources})
target_link_libraries(limen_tuning PUBLIC limen_io)
