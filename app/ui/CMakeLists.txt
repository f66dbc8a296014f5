file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(limen_ui STATIC ${sources})
target_link_libraries(limen_ui PUBLIC limen_render imgui::imgui PRIVATE PkgConfig::fontconfig PkgConfig::libportal)
