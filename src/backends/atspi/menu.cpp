#include "backends/atspi/menu.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

namespace handrail::atspi {
namespace {

constexpr std::string_view entry_ending = ".desktop";
constexpr auto web_type = "x-scheme-handler/http";

using Keys = std::map<std::string, std::string, std::less<>>;

struct Entry {
  std::string id;  // With its ending, so that it is no program's name.
  std::string name;
  std::vector<std::string> command;
  bool is_listed = true;
  bool opens_web = false;
};

// The user's own, then the system's.
std::vector<std::string> folders_of(const Environment& environment, const std::string& kind, const char* in_home,
                                    const char* usual) {
  const auto setting = [&](const std::string& name, const std::string& fallback) {
    return os::setting(environment, name).empty() ? fallback : os::setting(environment, name);
  };
  std::vector<std::string> folders{setting("XDG_" + kind + "_HOME", os::setting(environment, "HOME") + in_home)};
  for (const std::string others = setting("XDG_" + kind + "_DIRS", usual);
       const std::string_view each : split(others, ':'))
    folders.emplace_back(each);
  return folders;
}

std::vector<std::string> menu_folders(const Environment& environment) {
  std::vector<std::string> folders = folders_of(environment, "DATA", "/.local/share", "/usr/local/share:/usr/share");
  for (std::string& folder : folders) folder += "/applications";
  return folders;
}

// None if the file cannot be read.
Keys section_of(const std::string& path, std::string_view heading) {
  Keys keys;
  try {
    const std::string text = decode_text_file(os::read_file(path));
    bool is_inside = false;
    for (const std::string_view line : split(text, '\n')) {
      if (line.starts_with('[')) is_inside = trim(line) == heading;
      if (is_inside && contains(line, "="))
        keys.emplace(trim(line.substr(0, line.find('='))), trim(line.substr(line.find('=') + 1)));
    }
  } catch (const Error&) {
    return {};
  }
  return keys;
}

// Without the placeholders for files, such as %U.
std::vector<std::string> words_of(std::string_view exec) {
  std::vector<std::string> words;
  const std::vector<std::string_view> parts = split(exec, '"');
  for (std::size_t at = 0; at < parts.size(); ++at) {
    for (const std::string_view word : at % 2 == 1 ? std::vector{parts[at]} : split(parts[at], ' ')) {
      if (!word.empty() && !word.starts_with('%') && !word.starts_with("@@")) words.emplace_back(word);
    }
  }
  return words;
}

std::vector<Entry> entries_of(const Environment& environment) {
  std::vector<Entry> entries;
  std::set<std::string> ids;
  for (const std::string& folder : menu_folders(environment)) {
    std::vector<std::string> files = os::files_in(folder);
    std::ranges::sort(files);
    for (const std::string& path : files) {
      if (!path.ends_with(entry_ending)) continue;
      const std::string id(base_name(path));
      Keys keys = ids.insert(id).second ? section_of(path, "[Desktop Entry]") : Keys();
      std::vector<std::string> command = words_of(keys["Exec"]);
      if (command.empty() || keys["Terminal"] == "true" || keys["Hidden"] == "true") continue;
      entries.push_back(
          {id, keys["Name"], std::move(command), keys["NoDisplay"] != "true", contains(keys["MimeType"], web_type)});
    }
  }
  return entries;
}

}  // namespace

std::vector<std::string> command_in_menu(const std::string& name, const Environment& environment) {
  const std::string wanted = comparable(name);
  std::vector<std::string> by_program;
  for (Entry& entry : entries_of(environment)) {
    if (comparable(entry.name) == wanted || comparable(entry.id) == wanted ||
        comparable(entry.id) == wanted + std::string(entry_ending))
      return entry.command;
    if (entry.command.size() == 1 && base_name(entry.command.front()) == name) by_program = std::move(entry.command);
  }
  return by_program;
}

std::vector<InstalledApp> apps_in_menu(const Environment& environment) {
  std::vector<InstalledApp> apps;
  for (const Entry& entry : entries_of(environment)) {
    if (entry.is_listed) apps.push_back({entry.name, entry.id});
  }
  return apps;
}

InstalledApp browser_in_menu(const Environment& environment) {
  const std::vector<Entry> entries = entries_of(environment);
  std::vector<std::string> folders = folders_of(environment, "CONFIG", "/.config", "/etc/xdg");
  std::ranges::move(menu_folders(environment), std::back_inserter(folders));
  for (const std::string& folder : folders) {
    for (const std::string ids = section_of(folder + "/mimeapps.list", "[Default Applications]")[web_type];
         const std::string_view id : split(ids, ';')) {
      const auto chosen = std::ranges::find(entries, id, &Entry::id);
      if (chosen != entries.end()) return {chosen->name, chosen->id};
    }
  }
  const auto first = std::ranges::find_if(entries, &Entry::opens_web);
  if (first == entries.end())
    throw Error(Code::app_not_found, "The desktop's menu has no web browser", "Install one, or name its program.");
  return {first->name, first->id};
}

}  // namespace handrail::atspi
