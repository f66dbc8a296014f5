find_package(Threads REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(limen_base STATIC ${sources})
target_link_libraries(limen_base PUBLIC limen_core Threads::Threads PRIVATE TBB::tbb)

include(embed.cmake)
