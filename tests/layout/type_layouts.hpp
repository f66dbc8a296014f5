#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace limen::test {

/// For each qualified type name, the distinct layouts that object files give it. A layout lists the type's size, and
/// the offset, size and kind of every scalar within it.
using TypeLayouts = std::map<std::string, std::set<std::string>>;

/// Reads the DWARF of static libraries. Leaves out types without linkage, which cannot pass between object files.
TypeLayouts read_type_layouts(const std::vector<std::string>& library_paths);

}  // namespace limen::test
