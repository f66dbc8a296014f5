file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(limen_recipe_io STATIC ${sources})
target_link_libraries(limen_recipe_io PUBLIC limen_io PRIVATE minizip::minizip nlohmann_json::nlohmann_json)
target_compile_definitions(limen_recipe_io PRIVATE LIMEN_VERSION="${PROJECT_VERSION}")

file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/presets/*.json)
embed_files(limen_recipe_io get_preset_files ${presets})
