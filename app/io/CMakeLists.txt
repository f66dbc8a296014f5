file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(limen_io STATIC ${sources})
target_link_libraries(limen_io PUBLIC limen_base limen_eval
                      PRIVATE JPEG::JPEG TIFF::TIFF ZLIB::ZLIB PkgConfig::deflate PkgConfig::exif PkgConfig::isal
                              PkgConfig::xxhash stb::image pugixml::pugixml nlohmann_json::nlohmann_json)
