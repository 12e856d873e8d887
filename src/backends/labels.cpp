#include "backends/labels.hpp"

#include <algorithm>

namespace handrail {
namespace {

constexpr int max_rings = 30;
constexpr int padding = 4;
constexpr auto colours = std::to_array<std::array<std::uint8_t, 3>>(
    {{0xC0, 0x00, 0x6A}, {0x00, 0x57, 0xB8}, {0x1B, 0x6E, 0x20}, {0xB3, 0x47, 0x00}, {0x62, 0x1B, 0xA8}});

// At the mark's corners first, then in ever wider rings around the first of them.
std::vector<Point> places_near(const Rect& mark, Point size, int ring) {
  const auto [right, bottom] = std::pair(mark.x + mark.width, mark.y + mark.height);
  if (ring == 0)
    return {{mark.x, mark.y - size.y}, {mark.x, bottom}, {mark.x - size.x, mark.y}, {right, mark.y}, {mark.x, mark.y}};
  std::vector<Point> places;
  for (int across = 0; across <= ring; ++across) {
    for (const Point step :
         {Point{across, across - ring}, {across, ring - across}, {-across, across - ring}, {-across, ring - across}})
      places.push_back({mark.x + step.x * size.x, mark.y + step.y * size.y});
  }
  return places;
}

}  // namespace

std::vector<Label> place_labels(const std::vector<Mark>& marks, Point glyph, Rect area) {
  std::vector<Label> labels;
  for (const Mark& mark : marks) {
    const Point size{glyph.x * static_cast<int>(mark.label.size()) + padding, glyph.y};
    const auto is_free = [&](Point at) {
      const Rect box{at.x, at.y, size.x, size.y};
      return box.clipped_to(area) == box &&
             std::ranges::all_of(labels, [&](const Label& other) { return other.box.clipped_to(box).empty(); });
    };
    const Rect shown = mark.box.clipped_to(area).empty() ? mark.box : mark.box.clipped_to(area);
    std::optional<Point> found;
    for (int ring = 0; ring <= max_rings && !found; ++ring) {
      const std::vector<Point> places = places_near(shown, size, ring);
      if (const auto place = std::ranges::find_if(places, is_free); place != places.end()) found = *place;
    }
    const Point at = found.value_or(Point{shown.x, shown.y});
    labels.push_back({{at.x, at.y, size.x, size.y}, colours[labels.size() % colours.size()]});
  }
  return labels;
}

}  // namespace handrail
