file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(limen_batch STATIC ${sources})
target_link_libraries(limen_batch PUBLIC limen_export PRIVATE PkgConfig::isal nlohmann_json::nlohmann_json)
