// Cache.GetItems: the roles, names and states of most of an application's objects, as they are now, in one call.
#pragma once

#include "backends/atspi/accessible.hpp"

namespace handrail::atspi {

class Cache {
 public:
  // A reply of another shape leaves it empty.
  void load(Message reply);

  // Fills in what it knows, and says whether it knows the object.
  bool describe(Accessible& node) const;
  // Empty unless it has every one of them.
  std::optional<std::vector<Object>> children_of(const Accessible& node) const;

 private:
  struct Item {
    std::string_view name{};
    std::string_view description{};
    int child_count = -1;
    unsigned offers = 0;
    Native native = Native::invalid;
    std::uint64_t states = 0;
  };

  Message reply_;
  std::string_view peer_;
  boost::unordered_flat_map<std::string_view, Item, std::hash<std::string_view>> items_;
  boost::unordered_flat_map<std::string_view, std::vector<std::pair<int, std::string_view>>,
                            std::hash<std::string_view>>
      children_;
};

}  // namespace handrail::atspi
