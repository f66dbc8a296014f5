file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(limen_export STATIC ${sources})
target_link_libraries(limen_export PUBLIC limen_recipe_io limen_tuning PRIVATE TIFF::TIFF)
