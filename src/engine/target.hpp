// How a caller names an element.
#pragma once

#include <variant>

#include "model/query.hpp"
#include "model/render.hpp"

namespace handrail {

// "e5", "@e5", "ref=e5", or anything that ends in "[e5]".
std::optional<Ref> parse_ref(std::string_view text);

// "10,20"
std::optional<Point> parse_point(std::string_view text);
std::string point_text(Point point);

class Target {
 public:
  // No element: the whole page, window or screen.
  Target() = default;
  explicit Target(Ref ref) : text_(ref_id(ref)), kind_(ref) {}
  // A ref, a locator, css:SELECTOR or id:NAME, each with or without @DX,DY; or X,Y. Fails with Code::invalid_args.
  explicit Target(std::string_view text);
  explicit Target(Pick pick) : text_(pick.text), kind_(std::move(pick)) {}

  bool empty() const { return text_.empty(); }
  const std::string& text() const { return text_; }
  // Each is null for a target of another kind.
  const Ref* ref() const { return std::get_if<Ref>(&kind_); }
  const Locator* locator() const { return std::get_if<Locator>(&kind_); }
  const Pick* pick() const { return std::get_if<Pick>(&kind_); }
  // From the element's top left corner.
  const std::optional<Point>& offset() const { return offset_; }

 private:
  using Kind = std::variant<std::monostate, Ref, Locator, Pick>;

  std::string text_;
  Kind kind_;
  std::optional<Point> offset_;
};

}  // namespace handrail
