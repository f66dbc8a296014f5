# Builds files into a target, and defines `std::span<const EmbeddedFile> limen::<function>()` to list them. The
# assembler includes the bytes, which is fast; a compiler would need seconds for the same bytes as an array.
function(embed_files target function)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file STEM stem)
    string(MAKE_C_IDENTIFIER "limen_${function}_${stem}" symbol)
    string(TOLOWER ${symbol} symbol)
    string(APPEND data
           "asm(R\"(.pushsection .rodata\n.balign 16\n${symbol}: .incbin \"${file}\"\n${symbol}_end:\n.popsection)\");\n"
           "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "      {\"${stem}\", {${symbol}, ${symbol}_end}},\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <vector>

#include "app/base/embedded_file.hpp"

@data@
namespace limen {

std::span<const EmbeddedFile> @function@() {
  static const std::vector<EmbeddedFile> files{
@entries@  };
  return files;
}

}  // namespace limen
]])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}")
  target_sources(${target} PRIVATE ${source})
endfunction()
