file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
file(GLOB samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/samples/*.png ${PROJECT_SOURCE_DIR}/assets/samples/*.jpg)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(limen_model STATIC ${sources})
embed_files(limen_model get_window_files ${shaders} ${samples} ${LIMEN_FONTS})
target_link_libraries(limen_model PUBLIC limen_batch PRIVATE nlohmann_json::nlohmann_json PkgConfig::glib)
