#include "commands/audit/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/identity.hpp"
#include "os/files.hpp"

namespace handrail::audit {
namespace {

constexpr std::string_view format_name = "handrail-baseline";
constexpr int format_version = 1;
constexpr auto advice = "Make one with `audit --baseline FILE --update-baseline`.";

JsonObject entry_of(const Json& finding) {
  JsonObject entry{
      {"page", member(finding, "page").is_string() ? text_at(finding, "page") : page_of(string_at(finding, "url"))}};
  for (const char* key : {"rule", "element", "within", "selector", "identifier", "detail"}) {
    if (!string_at(finding, key).empty()) entry[key] = string_at(finding, key);
  }
  if (flag_at(finding, "nearby")) entry["nearby"] = true;
  return entry;
}

}  // namespace

std::string page_of(std::string_view url) {
  if (!url.starts_with("http") && !url.starts_with("file:")) return abbreviate(url, 200);
  const std::size_t route = url.find("#/");
  const std::string_view bare = url.substr(0, url.find_first_of("?#"));
  const std::size_t path = url.starts_with("file:") ? bare.rfind('/') : bare.find('/', bare.find("//") + 2);
  return std::string(path == std::string_view::npos ? "/" : bare.substr(path)) +
         std::string(route == std::string_view::npos ? "" : url.substr(route));
}

std::string identity_of(const Json& finding) {
  // Its own tag or id, without its place among its siblings.
  std::string_view own = string_at(finding, "selector");
  own = own.substr(own.rfind(' ') + 1);
  const bool is_markup =
      string_at(finding, "rule").starts_with("aria-") || string_at(finding, "rule") == "broken-reference";
  return fmt::format("{}\n{}\n{}\n{}{}\n{}", string_at(finding, "rule"),
                     flag_at(finding, "nearby") ? "" : mask_quantities(string_at(finding, "element")),
                     mask_quantities(string_at(finding, "within")), own.substr(0, own.find(":nth")),
                     string_at(finding, "identifier"), is_markup ? string_at(finding, "detail") : "");
}

Baseline::Baseline(const std::string& path) {
  if (!os::exists(path)) throw Error(Code::file_error, "There is no baseline " + printable(path), advice);
  const Json file = parse_json_file(os::read_file(path), path, advice);
  const auto reject = [&](std::string_view why) {
    return Error(Code::file_error, fmt::format("{} {}", printable(path), why), advice);
  };
  const Json& findings = member(member(file, "data").is_object() ? member(file, "data") : file, "findings");
  if (!findings.is_array()) throw reject("is not a baseline: it has no list of findings");
  if (string_at(file, "format") == format_name && number_at(file, "version") > format_version)
    throw reject("was written by a newer handrail");
  for (const Json& finding : findings.get_array()) {
    if (string_at(finding, "rule").empty()) throw reject(fmt::format("has no rule in finding {}", entries_.size() + 1));
    entries_.push_back(entry_of(finding));
  }
}

JsonArray Baseline::take_known(JsonArray& findings, const std::set<std::string>& pages) const {
  // The baseline of one page serves it at any address.
  const bool is_one_page = pages.size() == 1 && std::ranges::all_of(entries_, [&](const Json& entry) {
                             return member(entry, "page") == member(entries_.front(), "page");
                           });
  std::map<std::string, std::multiset<std::string_view>> unclaimed;
  for (const Json& entry : entries_)
    unclaimed[(is_one_page ? "" : text_at(entry, "page")) + identity_of(entry)].insert(string_at(entry, "selector"));
  std::vector<bool> is_known(findings.size());
  // Among findings that are alike, those that have not moved are the known ones.
  for (const bool is_exact : {true, false}) {
    for (std::size_t at = 0; at < findings.size(); ++at) {
      if (is_known[at]) continue;
      auto& alike = unclaimed[(is_one_page ? "" : page_of(string_at(findings[at], "url"))) + identity_of(findings[at])];
      const auto found = is_exact ? alike.find(string_at(findings[at], "selector")) : alike.begin();
      is_known[at] = found != alike.end();
      if (is_known[at]) alike.erase(found);
    }
  }
  JsonArray known;
  JsonArray fresh;
  for (std::size_t at = 0; at < findings.size(); ++at)
    (is_known[at] ? known : fresh).push_back(std::move(findings[at]));
  findings = std::move(fresh);
  return known;
}

std::size_t Baseline::count_for(const std::set<std::string>& pages) const {
  return static_cast<std::size_t>(
      std::ranges::count_if(entries_, [&](const Json& entry) { return pages.contains(text_at(entry, "page")); }));
}

void Baseline::update(const JsonArray& findings, const std::set<std::string>& pages) {
  std::vector<Json> kept(entries_.begin(), entries_.end());
  std::erase_if(kept, [&](const Json& entry) { return pages.contains(text_at(entry, "page")); });
  for (const Json& finding : findings) kept.emplace_back(entry_of(finding));
  std::ranges::stable_sort(kept, {}, [](const Json& entry) { return string_at(entry, "page"); });
  entries_ = JsonArray(kept.begin(), kept.end());
}

void Baseline::save(const std::string& path) const {
  os::write_file(
      path, to_indented_json(JsonObject{{"format", format_name}, {"version", format_version}, {"findings", entries_}}) +
                "\n");
}

}  // namespace handrail::audit
