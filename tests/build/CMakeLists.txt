# Each function test_NAME of the script is one test.
set(script ${CMAKE_CURRENT_SOURCE_DIR}/check_toolchain_selection)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
file(STRINGS ${script} names REGEX "^test_[a-z0-9_]+\\(\\)")
list(TRANSFORM names REPLACE "^test_([a-z0-9_]+).*" "\\1")
foreach(name IN LISTS names)
  add_test(NAME build.${name} COMMAND ${script} ${CMAKE_COMMAND} test_${name})
endforeach()
