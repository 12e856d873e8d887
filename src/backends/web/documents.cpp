#include "backends/web/documents.hpp"

#include <algorithm>

#include "backends/web/rows.hpp"
#include "base/text.hpp"

namespace handrail::web {
namespace {

// One stuck advertisement must not cost the whole snapshot.
constexpr Millis frame_timeout{2000};
constexpr Millis min_frame_timeout{150};
constexpr Millis focus_timeout{600};
constexpr std::size_t max_remembered_documents = 4000;

}  // namespace

struct Documents::Capture {
  const CaptureOptions& options;
  Deadline deadline;
  std::optional<FrameId> selectors_in;
  TreeBuilder builder{};
  std::vector<Picked> picked = std::vector<Picked>(options.picks.size());
  std::vector<Point> inner_points =
      std::vector<Point>(options.picks.size());  // For each point that has hit a frame: where it is in there.
  Millis timeout = frame_timeout;
};

const Document& Documents::holding(Handle handle) const {
  const auto found = documents_.find(handle.document);
  if (found == documents_.end()) throw DocumentGone();
  return found->second;
}

std::optional<Handle> Documents::focused_element(Deadline deadline) {
  // While the focus moves between processes, it is nowhere, or still on the frame that it is leaving.
  for (const Deadline timeout = deadline.within(focus_timeout);; timeout.within(Millis(10)).await()) {
    Handle found;
    bool is_between = false;
    while (!is_between) {
      const auto inner = std::ranges::find(documents_, found, [](const auto& entry) { return entry.second.owner; });
      if (inner == documents_.end()) return found;
      const Json id = driver_.call(inner->second.frame, "focusedId", {}, deadline);
      is_between = !id.is_number();
      if (!is_between) found = {inner->first, static_cast<std::uint32_t>(number_of(id))};
    }
    if (documents_.size() == 1 || timeout.passed()) return found == Handle() ? std::nullopt : std::optional(found);
  }
}

std::uint32_t Documents::number_for(const std::string& token) {
  if (numbers_.size() > max_remembered_documents) {
    std::erase_if(numbers_, [&](const auto& entry) { return !documents_.contains(entry.second); });
  }
  std::uint32_t& number = numbers_[token];
  if (number == 0) number = new_document_number();
  return number;
}

JsonObject Documents::request_for(const FrameId& frame, const Placement& placement, const Capture& capture) {
  const CaptureOptions& options = capture.options;
  JsonArray picks;
  for (std::size_t at = 0; at < options.picks.size(); ++at) {
    const auto& [kind, text, point] = options.picks[at];
    const std::vector<Handle>& found = capture.picked[at].elements;
    const bool is_top = placement.owner == Handle();
    const Point place = is_top ? point : capture.inner_points[at];
    // A document's own first match wins over any in its frames.
    const bool seeks =
        capture.selectors_in.value_or(frame) == frame && (kind != Pick::Kind::first_match || found.empty());
    if (kind == Pick::Kind::point && (is_top || found == std::vector{placement.owner})) {
      picks.emplace_back(JsonObject{{"point", JsonObject{{"x", place.x}, {"y", place.y}}}, {"isPictured", is_top}});
    } else if (kind != Pick::Kind::point && seeks) {
      picks.emplace_back(
          JsonObject{{kind == Pick::Kind::id ? "id" : "selector", text}, {"isFirst", kind == Pick::Kind::first_match}});
    } else {
      picks.emplace_back(nullptr);
    }
  }
  return {{"bounds", options.bounds || options.viewport_only},
          {"urls", options.urls},
          {"identifiers", options.identifiers},
          {"prose", options.is_prose},
          {"picks", std::move(picks)},
          {"isolate", comparable(options.isolate)}};
}

std::shared_ptr<const Json> Documents::walk(const FrameId& frame, const JsonObject& request, Deadline deadline) {
  std::shared_ptr<const Json> walked = driver_.walk(frame, request, deadline);
  const Json& result = *walked;
  if (string_at(result, "failure") == "selector") reject_selector(string_at(result, "selector"));
  if (string_at(result, "failure") == "size") {
    throw Error(Code::limit_exceeded, fmt::format("The page has more than {} elements", max_tree_nodes),
                "Read what you need of it with `eval`.");
  }
  if (string_at(result, "failure") == "depth") {
    throw Error(Code::limit_exceeded, fmt::format("The page nests more than {} levels deep", max_tree_depth),
                "Read what you need of it with `eval`.");
  }
  return walked;
}

void Documents::take_picks(const Json& result, std::uint32_t document, Capture& capture) {
  const JsonArray& all = array_at(result, "picked");
  for (std::size_t at = 0; at < std::min(all.size(), capture.picked.size()); ++at) {
    Picked& picked = capture.picked[at];
    picked.has_hidden = picked.has_hidden || flag_at(all[at], "exists");
    const JsonArray& ids = array_at(all[at], "ids");
    // A frame's document has no node but its owner's.
    if (!ids.empty() && capture.options.picks[at].kind == Pick::Kind::point) {
      if (number_of(ids[0]) == 1 && !picked.elements.empty()) continue;
      const Json& inner = member(all[at], "inner");
      picked = {.point = {int_at(all[at], "x"), int_at(all[at], "y")}};
      capture.inner_points[at] = {int_at(inner, "x"), int_at(inner, "y")};
    }
    for (const Json& id : ids) picked.elements.push_back({document, static_cast<std::uint32_t>(number_of(id))});
  }
}

void Documents::read(const FrameId& frame, const Placement& placement, Capture& capture, Deadline deadline) {
  const JsonObject request = request_for(frame, placement, capture);
  const std::shared_ptr<const Json> walked = walk(frame, request, deadline);
  const Json& result = *walked;
  std::vector<std::uint32_t> frames;
  for (const Json& element : array_at(result, "frames"))
    frames.push_back(static_cast<std::uint32_t>(number_of(element)));
  // What is sought in a frame depends on those before it.
  if (frames.size() > 1 && capture.options.picks.empty()) driver_.expect_walks(frame, frames, request, deadline);
  const std::string token(string_at(result, "token"));
  const std::uint32_t document = number_for(token);
  documents_[document] = {frame, token, placement.owner};
  take_picks(result, document, capture);
  copied_ = std::max(copied_, int_at(result, "copied"));
  TreeBuilder& builder = capture.builder;
  for (const Json& element : array_at(result, "hiddenIds")) {
    builder.add_hidden({document, static_cast<std::uint32_t>(number_of(element))});
  }
  for (const Json& notice : array_at(result, "notices")) builder.add_notice(string_of(notice));
  const auto complete = [&](Node& node) {
    node.handle.document = document;
    if (node.url.find_first_of("=@") != std::string_view::npos) node.url = builder.keep(driver_.masked(node.url));
    if (!placement.has_focus) node.flags &= ~focused;
    if (placement.is_invisible) node.flags |= invisible;
    if (node.bounds) {
      node.bounds->x += placement.offset.x;
      node.bounds->y += placement.offset.y;
    }
  };
  const auto enter = [&](const Node& node) {
    if (node.role == Role::iframe) read_inner(frame, node, capture);
  };
  read_rows(text_at(result, "table"), builder, {complete, enter});
}

void Documents::read_inner(const FrameId& parent, const Node& owner, Capture& capture) {
  const Rect box = owner.bounds.value_or(Rect());
  const Deadline deadline = capture.deadline.within(capture.timeout);
  // The focus is in the frame's document, not on its owner.
  capture.builder.innermost().flags &= ~focused;
  try {
    const std::optional<FrameId> frame = driver_.frame_in(parent, owner.handle.element, deadline);
    if (frame && driver_.has_failed(*frame)) {
      capture.builder.innermost().note = "it did not load";
    } else if (frame) {
      read(*frame, {owner.handle, {box.x, box.y}, owner.has(focused), owner.has(invisible)}, capture, deadline);
    }
  } catch (const Error& error) {
    if (error.code != Code::timeout && error.code != Code::stale_ref && error.code != Code::target_gone) throw;
    // Frames of one site share a process, so the next may be frozen too.
    if (error.code == Code::timeout) capture.timeout = std::max(capture.timeout / 3, min_frame_timeout);
    Node& frame = capture.builder.innermost();
    frame.flags |= busy;
    frame.description = error.code == Code::stale_ref ? "not read: it is loading" : "not read: it does not respond";
  }
}

Tree Documents::capture(const CaptureOptions& options, Deadline deadline) {
  Capture capture{.options = options,
                  .deadline = deadline,
                  .selectors_in = options.picks.empty() ? std::nullopt : driver_.entered_frame(deadline)};
  documents_.clear();
  for (;;) {
    try {
      read(driver_.top_frame(), {}, capture, deadline);
      break;
    } catch (const DocumentGone&) {
      if (deadline.passed())
        throw Error(Code::timeout, "The page keeps navigating", "Wait for it to arrive, then retry.");
    }
  }
  capture.builder.picked() = std::move(capture.picked);
  Tree tree = capture.builder.finish();
  if (tree.size() == 0) throw Error(Code::script_error, "The page could not be read", "Run `reload`, then retry.");
  return tree;
}

}  // namespace handrail::web
