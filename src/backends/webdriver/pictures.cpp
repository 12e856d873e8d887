#include "backends/webdriver/pictures.hpp"

#include <cmath>

#include "backends/picture/canvas.hpp"
#include "base/base64.hpp"

namespace handrail::webdriver {
namespace {

std::string whole_page(Remote& remote, const Json& view, int max_side, Deadline deadline) {
  if (remote.is_firefox()) return decode_base64(string_of(remote.get("/moz/screenshot/full", deadline)));
  if (!remote.is_chromium())
    throw Error(Code::action_not_supported, "This browser's driver takes pictures of the viewport only",
                "`scroll`, and take several.");
  const JsonObject clip{{"x", 0},
                        {"y", 0},
                        {"scale", 1},
                        {"width", std::min(int_at(view, "pageWidth"), max_side)},
                        {"height", std::min(int_at(view, "pageHeight"), max_side)}};
  return decode_base64(string_at(
      remote.devtools("Page.captureScreenshot", {{"clip", clip}, {"captureBeyondViewport", true}}, deadline), "data"));
}

}  // namespace

std::pair<int, int> resize(Remote& remote, Frames& frames, const web::FrameId& top, std::pair<int, int> size,
                           Deadline deadline) {
  const auto measure = [&] {
    const Json view = frames.call(top, "viewport", {}, deadline).data;
    return std::pair(int_at(view, "width"), int_at(view, "height"));
  };
  const auto [width, height] = size;
  std::pair<int, int> now = measure();
  try {
    if (remote.is_chromium()) {
      remote.devtools("Emulation.setDeviceMetricsOverride",
                      {{"width", width}, {"height", height}, {"deviceScaleFactor", 0}, {"mobile", false}}, deadline);
      return measure();
    }
    // The protocol sizes the window with its bars.
    for (int attempt = 0; attempt < 2 && now != size; ++attempt, now = measure()) {
      const Json outer = remote.get("/window/rect", deadline);
      remote.post("/window/rect",
                  {{"width", int_at(outer, "width") + width - now.first},
                   {"height", int_at(outer, "height") + height - now.second}},
                  deadline);
      frames.call(top, "nextFrame", {}, deadline);
    }
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): a phone's window has the size that it has.
  }
  return now;
}

std::string picture_of(Remote& remote, Frames& frames, const web::FrameId& top, ScreenshotOptions options,
                       Deadline deadline) {
  const Json view = frames.call(top, "viewport", {}, deadline).data;
  Rect shown{int_at(view, "x"), int_at(view, "y"), int_at(view, "width"), int_at(view, "height")};
  const bool needs_page = options.area ? options.area->clipped_to(shown) != *options.area : options.whole_page;
  if (needs_page) shown = {};
  if (std::optional<Rect>& area = options.area) {
    const auto scaled = [scale = number_at(view, "scale")](int length) {
      return static_cast<int>(std::lround(length * scale));
    };
    area = {scaled(area->x - shown.x), scaled(area->y - shown.y), scaled(area->width), scaled(area->height)};
  }
  return picture::edit_png(needs_page ? whole_page(remote, view, options.max_side, deadline)
                                      : decode_base64(string_of(remote.get("/screenshot", deadline))),
                           options);
}

}  // namespace handrail::webdriver
