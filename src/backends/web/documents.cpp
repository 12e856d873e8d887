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
  bool has_match = false;
  bool has_hidden_match = false;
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

Json Documents::walk(const FrameId& frame, const Capture& capture, Deadline deadline) {
  const CaptureOptions& options = capture.options;
  const bool seeks = !capture.has_match && capture.selectors_in.value_or(frame) == frame;
  const JsonObject request{{"bounds", options.bounds || options.viewport_only},
                           {"urls", options.urls},
                           {"identifiers", options.identifiers},
                           {"prose", options.is_prose},
                           {"selector", seeks ? options.selector : ""},
                           {"isolate", comparable(options.isolate)}};
  Json result = driver_.walk(frame, request, deadline);
  if (string_at(result, "failure") == "selector") reject_selector(options.selector);
  if (string_at(result, "failure") == "size") {
    throw Error(Code::limit_exceeded, fmt::format("The page has more than {} elements", max_tree_nodes),
                "Read what you need of it with `eval`.");
  }
  if (string_at(result, "failure") == "depth") {
    throw Error(Code::limit_exceeded, fmt::format("The page nests more than {} levels deep", max_tree_depth),
                "Read what you need of it with `eval`.");
  }
  return result;
}

void Documents::read(const FrameId& frame, const Placement& placement, Capture& capture, Deadline deadline) {
  const Json result = walk(frame, capture, deadline);
  const std::string token(string_at(result, "token"));
  const std::uint32_t document = number_for(token);
  documents_[document] = {frame, token, placement.owner};
  // A document's own match wins over any in its frames.
  capture.has_match = capture.has_match || flag_at(result, "matched");
  capture.has_hidden_match = capture.has_hidden_match || flag_at(result, "matchedHidden");
  TreeBuilder& builder = capture.builder;
  for (const Json& element : array_at(result, "hiddenIds")) {
    builder.add_hidden({document, static_cast<std::uint32_t>(number_of(element))});
  }
  for (const Json& notice : array_at(result, "notices")) builder.add_notice(string_of(notice));
  const auto complete = [&](Node& node) {
    node.handle.document = document;
    if (node.url.find_first_of("=@") != std::string_view::npos) node.url = builder.keep(driver_.masked(node.url));
    if (!placement.has_focus) node.flags &= ~focused;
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
    if (const auto frame = driver_.frame_in(parent, owner.handle.element, deadline)) {
      read(*frame, {owner.handle, {box.x, box.y}, owner.has(focused)}, capture, deadline);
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
                  .selectors_in = options.selector.empty() ? std::nullopt : driver_.entered_frame(deadline)};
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
  if (!options.selector.empty() && !capture.has_match) {
    const std::string_view what = capture.has_hidden_match ? "only what is hidden" : "nothing";
    throw Error(Code::element_not_found, fmt::format("The selector {} matches {}", quote_brief(options.selector), what),
                "Run `snapshot` or `find` to see what the page shows.");
  }
  Tree tree = capture.builder.finish();
  if (tree.size() == 0) throw Error(Code::script_error, "The page could not be read", "Run `reload`, then retry.");
  return tree;
}

}  // namespace handrail::web
