#include "engine/target.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace handrail {
namespace {

constexpr double max_coordinate = 1e6;

bool names_pick(std::string_view text) { return text.starts_with("css:") || text.starts_with("id:"); }

Pick parse_pick(std::string_view text) {
  const std::string_view rest = trim(text.substr(text.find(':') + 1));
  if (rest.empty())
    throw Error(Code::invalid_args, fmt::format("Nothing follows {}", quote_brief(text)),
                "Write a selector, as in css:#save, or an id, as in id:save-button.");
  return {text.starts_with("css:") ? Pick::Kind::selector : Pick::Kind::id, std::string(rest)};
}

}  // namespace

std::optional<Point> parse_point(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != 2) return std::nullopt;
  const auto coordinate = [](std::string_view part) {
    part = trim(part);
    return parse_number(part.substr(part.starts_with('+') ? 1 : 0));
  };
  const auto [x, y] = std::pair(coordinate(parts[0]), coordinate(parts[1]));
  const bool is_in_range = x && y && std::abs(*x) <= max_coordinate && std::abs(*y) <= max_coordinate;
  if (!is_in_range) return std::nullopt;
  return Point{static_cast<int>(std::lround(*x)), static_cast<int>(std::lround(*y))};
}

std::string point_text(Point point) { return fmt::format("{},{}", point.x, point.y); }

Target::Target(std::string_view text) : text_(text) {
  text = trim(text);
  if (const std::size_t mark = text.rfind('@'); mark != std::string_view::npos && mark > 0) {
    offset_ = parse_point(text.substr(mark + 1));
    if (offset_) text = trim(text.substr(0, mark));
  }
  if (names_pick(text)) {
    kind_ = parse_pick(text);
  } else if (const std::optional<Point> point = offset_ ? std::nullopt : parse_point(text)) {
    kind_ = Pick{.kind = Pick::Kind::point, .point = *point};
  } else if (const std::optional<Ref> ref = parse_ref(text)) {
    kind_ = *ref;
  } else {
    kind_ = parse_locator(text);
  }
}

}  // namespace handrail
