// Numbers for an application's objects. Each window is a document, so that a ref never passes from one to another.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <map>

#include "backends/atspi/bus.hpp"
#include "model/hash.hpp"
#include "model/tree.hpp"

namespace handrail::atspi {

// One object can stand for several nodes: a cell for its row too, a tab for its page.
enum class Part : std::uint8_t { itself, wrapper, inner };
constexpr std::uint32_t parts = 3;

class Handles {
 public:
  class Window {
   public:
    Handle handle_of(const Object& object, const Object& parent, Part part);
    // For an object that exists but does not show. All that was in it is concealed with it.
    void hide(const Object& object);
    // Ends a capture. After a complete one, objects that are gone are forgotten, since toolkits reuse their paths.
    void finish(TreeBuilder& builder, bool is_complete);
    std::optional<Object> object_of(Handle handle) const;

   private:
    enum class Seen : std::uint8_t { no, shown, hidden };
    struct Known {
      Object object;
      std::uint32_t number = 0;
      Hash parent = 0;
      Seen seen = Seen::no;
    };

    std::uint32_t document_ = new_document_number();
    std::uint32_t last_number_ = 0;
    boost::unordered_flat_map<Hash, Known> known_;
  };

  Window& window(const Object& object) { return windows_[object.path]; }
  void keep_windows(const std::vector<Object>& open);
  std::optional<Object> object_of(Handle handle) const;

  const Handle root{new_document_number(), 1};

 private:
  std::map<std::string, Window> windows_;
};

}  // namespace handrail::atspi
