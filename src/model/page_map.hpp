// What a page offers, for a map of a site, as docs/explore.md describes it. It has no field's value.
#pragma once

#include "model/tree.hpp"

namespace handrail {

struct MapEntry {
  std::optional<int> level{};
  SparseText role{};
  std::string name{};
  std::optional<bool> required{};
  std::optional<bool> secure{};
};
HANDRAIL_DATA(MapEntry, (), level, role, name, required, secure)

struct MapForm {
  std::string name{};
  Nullable<std::string> action{};
  std::vector<MapEntry> fields{};
  std::vector<std::string> buttons{};
};
HANDRAIL_DATA(MapForm, (), name, action, fields, buttons)

struct PageOutline {
  std::string title{};
  int controls = 0;
  std::vector<MapEntry> headings{};
  std::vector<MapEntry> landmarks{};
  std::vector<MapForm> forms{};
};
HANDRAIL_DATA(PageOutline, (), title, controls, headings, landmarks, forms)

PageOutline outline_of_page(const Tree& tree);

}  // namespace handrail
