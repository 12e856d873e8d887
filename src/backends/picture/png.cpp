// Pictures that come as a PNG.
#include <memory>

#include "backends/picture/canvas.hpp"
#include "base/error.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_MAX_DIMENSIONS 16384
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

namespace handrail::picture {

std::string edit_png(const std::string& png, const ScreenshotOptions& options) {
  const auto* const bytes = reinterpret_cast<const stbi_uc*>(png.data());
  const auto size = static_cast<int>(png.size());
  const Error unreadable(Code::action_failed, "The picture of the screen cannot be read", "Take another.");
  Rect whole;
  if (stbi_info_from_memory(bytes, size, &whole.width, &whole.height, nullptr) == 0) throw Error(unreadable);
  Rect area = options.area.value_or(whole).clipped_to(whole);
  area = area.clipped_to({area.x, area.y, options.max_side, options.max_side});
  if (area.empty()) throw Error(Code::action_failed, "That is off the screen", "`scroll` to it first.");
  if (area == whole && options.marks.empty()) return png;

  const std::unique_ptr<stbi_uc, void (*)(void*)> decoded(
      stbi_load_from_memory(bytes, size, &whole.width, &whole.height, nullptr, STBI_rgb_alpha), stbi_image_free);
  if (!decoded) throw Error(unreadable);
  const std::span pixels(decoded.get(), std::size_t{4} * whole.width * whole.height);
  for (std::size_t at = 0; at < pixels.size(); at += 4) std::swap(pixels[at], pixels[at + 2]);
  Canvas canvas(area);
  canvas.paint(whole, pixels, false);
  for (const Mark& mark : options.marks) canvas.draw(mark);
  return canvas.png();
}

}  // namespace handrail::picture
