foreach(directory base io recipe_io tuning export batch cli model render ui)
  add_subdirectory(${directory})
endforeach()

add_library(limen_program STATIC program.cpp)
target_link_libraries(limen_program PUBLIC limen_cli limen_ui)

add_executable(limen main.cpp)
target_link_libraries(limen PRIVATE limen_program)
