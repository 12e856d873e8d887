// How a caller names an element.
#pragma once

#include <variant>

#include "model/query.hpp"
#include "model/render.hpp"

namespace handrail {

// "e5", "@e5", "ref=e5", or anything that ends in "[e5]".
std::optional<Ref> parse_ref(std::string_view text);

class Target {
 public:
  // No element: the whole page, window or screen.
  Target() = default;
  explicit Target(Ref ref) : text_(ref_id(ref)), kind_(ref) {}
  // A ref or a locator. Fails with Code::invalid_args.
  explicit Target(std::string_view text) : text_(text) {
    const std::optional<Ref> ref = parse_ref(text);
    kind_ = ref ? Kind(*ref) : Kind(parse_locator(text));
  }

  bool empty() const { return text_.empty(); }
  const std::string& text() const { return text_; }
  // Each is null for a target of another kind.
  const Ref* ref() const { return std::get_if<Ref>(&kind_); }
  const Locator* locator() const { return std::get_if<Locator>(&kind_); }

 private:
  using Kind = std::variant<std::monostate, Ref, Locator>;

  std::string text_;
  Kind kind_;
};

}  // namespace handrail
