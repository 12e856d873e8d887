// What a command answers.
#pragma once

#include "engine/event.hpp"

namespace handrail {

// Which form the caller reads. Where both are costly, only that one is filled in.
enum class Format : std::uint8_t { text, json };

template <class Data>
struct Reply {
  std::string text{};
  Data data{};
  std::vector<Event> events{};
  std::vector<std::string> images{};  // PNG files, for a caller that accepts images.

  // The same reply, with other data.
  template <class Other>
  Reply<Other> with(Other other) && {
    return {std::move(text), std::move(other), std::move(events), std::move(images)};
  }

  template <class Wider>
    requires std::is_constructible_v<Wider, Data>
  operator Reply<Wider>() && {
    return std::move(*this).template with<Wider>(std::move(data));
  }
};

// A reply that has a line for each item, or else `none`.
template <class Item, class Describe>
Reply<std::vector<Item>> listing(std::vector<Item> items, std::string_view none, Describe describe) {
  std::string text(items.empty() ? none : "");
  for (const Item& item : items) text += (&item == items.data() ? "" : "\n") + describe(item);
  return {std::move(text), std::move(items)};
}

}  // namespace handrail
