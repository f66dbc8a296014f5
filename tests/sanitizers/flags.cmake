add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-w;-pthread;-gline-tables-only;-fsanitize=${LIMEN_SANITIZE};-fno-sanitize-recover=all>")
# Optimising the other targets would cost more compile time than it saves in run time.
add_compile_options("$<$<IN_LIST:$<TARGET_PROPERTY:NAME>,limen_cpu$<SEMICOLON>limen_dispatch>:-O1>")
if(LIMEN_SANITIZE MATCHES fuzzer)
  add_compile_options(-O1)
endif()
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=${LIMEN_SANITIZE} -fuse-ld=lld)

add_library(sanitizing OBJECT ${CMAKE_CURRENT_LIST_DIR}/options.cpp)
link_libraries($<TARGET_OBJECTS:sanitizing>)
