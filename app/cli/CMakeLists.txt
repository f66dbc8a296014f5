file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(limen_cli STATIC ${sources})
target_link_libraries(limen_cli PUBLIC limen_batch PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(limen_cli PRIVATE LIMEN_VERSION="${PROJECT_VERSION}")
# Argument parsing is not performance-critical, and optimising CLI11 is slow to compile.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>
                                                        SKIP_PRECOMPILE_HEADERS ON)
