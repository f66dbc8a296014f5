#include "tests/layout/type_layouts.hpp"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <format>
#include <memory>
#include <optional>
#include <stdexcept>

namespace limen::test {
namespace {

std::vector<Dwarf_Die> get_children(Dwarf_Die parent) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child;
  for (int status = dwarf_child(&parent, &child); status == 0; status = dwarf_siblingof(&child, &child)) {
    children.push_back(child);
  }
  return children;
}

std::optional<Dwarf_Word> get_number(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number) != 0) return {};
  return number;
}

/// Without typedefs and qualifiers.
Dwarf_Die get_member_type(Dwarf_Die& member) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  if (!dwarf_formref_die(dwarf_attr(&member, DW_AT_type, &attribute), &type) || dwarf_peel_type(&type, &type) != 0) {
    throw std::runtime_error(std::format("a member has no type: {}", dwarf_errmsg(-1)));
  }
  return type;
}

bool is_class(Dwarf_Die& type) {
  const int tag = dwarf_tag(&type);
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

/// Returns false if the object file only declares a class within `type`, as it may for one with a vtable.
bool collect_scalars(Dwarf_Die type, Dwarf_Word bit_offset, std::set<std::string>& scalars) {
  if (dwarf_hasattr(&type, DW_AT_declaration)) return false;
  if (!is_class(type)) {
    Dwarf_Word size = 0;
    dwarf_aggregate_size(&type, &size);
    const bool is_float = get_number(type, DW_AT_encoding) == Dwarf_Word{DW_ATE_float};
    scalars.insert(std::format(" {:06}:{}{}", bit_offset, size, is_float ? "f" : ""));
    return true;
  }
  for (Dwarf_Die& member : get_children(type)) {
    const bool is_stored = dwarf_tag(&member) == DW_TAG_member || dwarf_tag(&member) == DW_TAG_inheritance;
    if (!is_stored || dwarf_hasattr(&member, DW_AT_declaration)) continue;
    const Dwarf_Word member_offset = 8 * get_number(member, DW_AT_data_member_location).value_or(0) +
                                     get_number(member, DW_AT_data_bit_offset).value_or(0);
    if (!collect_scalars(get_member_type(member), bit_offset + member_offset, scalars)) return false;
  }
  return true;
}

void collect_layouts(Dwarf_Die scope, const std::string& prefix, TypeLayouts& layouts) {
  for (Dwarf_Die& entry : get_children(scope)) {
    const bool is_type = is_class(entry) || dwarf_tag(&entry) == DW_TAG_enumeration_type;
    if (!dwarf_diename(&entry) || (!is_type && dwarf_tag(&entry) != DW_TAG_namespace)) continue;
    const std::string name = prefix + dwarf_diename(&entry);
    // Different lambdas can have the same name.
    if (name.contains("<lambda") || name.contains("(anonymous namespace)")) continue;
    if (std::set<std::string> scalars; is_type && collect_scalars(entry, 0, scalars)) {
      // DWARF gives only declared alignments, and versions of std::any differ in declaring a pointer's.
      const Dwarf_Word alignment = get_number(entry, DW_AT_alignment).value_or(0);
      std::string layout = std::format("size {}, over-aligned {}, bit offset:size", dwarf_bytesize(&entry),
                                       alignment > alignof(void*) ? alignment : 0);
      for (const std::string& scalar : scalars) layout += scalar;
      layouts[name].insert(layout);
    }
    collect_layouts(entry, name + "::", layouts);
  }
}

}  // namespace

TypeLayouts read_type_layouts(const std::vector<std::string>& library_paths) {
  // Only the files themselves are read; no separate debug file is looked up.
  static constexpr Dwfl_Callbacks callbacks{
      .find_elf = nullptr,
      .find_debuginfo = [](auto...) { return -1; },
      .section_address = dwfl_offline_section_address,
      .debuginfo_path = nullptr,
  };
  TypeLayouts layouts;
  for (const std::string& path : library_paths) {
    const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(dwfl_begin(&callbacks), dwfl_end);
    if (!dwfl_report_offline(session.get(), path.c_str(), path.c_str(), -1)) {
      throw std::runtime_error(std::format("{}: {}", path, dwfl_errmsg(-1)));
    }
    dwfl_report_end(session.get(), nullptr, nullptr);
    Dwarf_Addr bias = 0;
    for (Dwarf_Die* unit = nullptr; (unit = dwfl_nextcu(session.get(), unit, &bias)) != nullptr;) {
      const Dwarf_Die copy = *unit;
      collect_layouts(copy, "", layouts);
    }
  }
  return layouts;
}

}  // namespace limen::test
