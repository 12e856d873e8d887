// What a driver does with CSS selectors, outside the tree.

#include "backends/web/driver.hpp"
#include "base/text.hpp"

namespace handrail::web {

void reject_selector(std::string_view selector) {
  throw Error(Code::invalid_args, fmt::format("{} is not a valid CSS selector", quote_brief(selector)),
              "Correct it, or use a ref or a locator.");
}

Selected Driver::select_in(const FrameId& frame, const std::string& selector, Deadline deadline) {
  for (;;) {
    try {
      Json facts = call(frame, "select", {selector}, deadline);
      if (string_at(facts, "failure") == "selector") reject_selector(selector);
      const auto element = static_cast<std::uint32_t>(number_at(facts, "element"));
      if (element != 0) return {frame, element, std::move(facts)};
      if (facts.is_object()) break;
    } catch (const DocumentGone&) {
      if (deadline.passed()) throw;
    }
    if (deadline.passed()) throw DocumentGone();
    deadline.within(Millis(10)).await();
  }
  throw Error(Code::element_not_found, fmt::format("The selector {} matches nothing", quote_brief(selector)),
              "Run `snapshot` or `source` to see what the page has.");
}

FrameId Driver::frame_at(const FrameId& parent, const std::string& selector, Deadline deadline) {
  const auto frame = frame_in(parent, select_in(parent, selector, deadline).element, deadline);
  if (!frame) {
    throw Error(Code::action_not_supported, fmt::format("{} is not a frame", quote_brief(selector)),
                "Pass the selector of an <iframe>.");
  }
  return *frame;
}

std::optional<FrameId> Driver::entered_frame(Deadline deadline) {
  FrameId frame = top_frame();
  const auto path = entered_.find(frame);
  if (path == entered_.end()) return std::nullopt;
  if (string_at(select_in(frame, "", deadline).facts, "token") != path->second.page) {
    entered_.erase(path);
    return std::nullopt;
  }
  for (const std::string& selector : path->second.selectors) {
    try {
      frame = frame_at(frame, selector, deadline);
    } catch (const Error& error) {
      if (error.code != Code::element_not_found) throw;
      throw Error(Code::target_gone, fmt::format("The frame {} is no longer in the page", quote_brief(selector)),
                  "Run `frame` alone to go back to the page.");
    }
  }
  return frame;
}

Selected Driver::select(const std::string& selector, Deadline deadline) {
  return select_in(entered_frame(deadline).value_or(top_frame()), selector, deadline);
}

void Driver::enter_frame(const std::string& selector, Deadline deadline) {
  const FrameId top = top_frame();
  if (selector.empty()) {
    entered_.erase(top);
    return;
  }
  frame_at(entered_frame(deadline).value_or(top), selector, deadline);
  const Selected page = select_in(top, "", deadline);
  FramePath& path = entered_[top];
  path.page = string_at(page.facts, "token");
  path.selectors.push_back(selector);
}

std::string Driver::source(const std::string& selector, Deadline deadline) {
  const Selected selected = select(selector, deadline);
  return masked(string_of(call(selected.frame, "source", {selected.element}, deadline)));
}

void Driver::point_at(Point point, Deadline deadline) {
  begin_action(deadline);
  input().move(point, deadline);
}

void Driver::give_files(const std::string& selector, const std::vector<std::string>& paths, Deadline deadline) {
  const Selected field = select(selector, deadline);
  const auto refusal = [&](std::string_view why, std::string suggestion) {
    return Error(Code::action_not_supported, fmt::format("{} {}", quote_brief(selector), why), std::move(suggestion));
  };
  if (!flag_at(field.facts, "takesFile")) throw refusal("is not a file field", "Pass an <input type=file>.");
  if (flag_at(field.facts, "disabled")) throw refusal("is disabled", "Do what enables it.");
  if (paths.size() > 1 && !flag_at(field.facts, "takesMany")) throw refusal("takes one file", "Pass a single file.");
  begin_action(deadline);
  set_files(field.frame, field.element, paths, deadline);
}

}  // namespace handrail::web
