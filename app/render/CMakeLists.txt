file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(limen_render STATIC ${sources})
target_link_libraries(limen_render PUBLIC limen_model glad glfw)
target_compile_definitions(limen_render PUBLIC GLFW_INCLUDE_NONE)
