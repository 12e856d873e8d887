// Handles for an application's elements. Each window is a document, so that a ref never passes from one to another.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <set>

#include "backends/native/widget.hpp"

namespace handrail::native {

class ElementIds {
 public:
  class Document {
   public:
    Handle handle_of(const Widget& widget);
    // For an element that exists but is hidden. Its former descendants count as hidden too.
    void hide(const Widget& widget);
    // Ends a capture. After a complete one, elements that are gone are forgotten, since their keys may be reused.
    void finish(TreeBuilder& builder, bool is_complete);

   private:
    friend class ElementIds;

    struct Known {
      std::uint32_t number = 0;
      Hash holder = 0;
      unsigned parts_seen = 0;
      bool is_hidden = false;
    };

    std::uint32_t number_ = new_document_number();
    std::uint32_t last_number_ = 0;
    boost::unordered_flat_map<Hash, Known> known_;
  };

  Document& document(const Window& window) { return documents_[window.info.id]; }
  void keep_only(const std::vector<Window>& open);
  std::optional<Hash> key_of(Handle handle) const;

  const Handle root{new_document_number(), 1};
  std::set<Hash> secure_keys;  // Of every field that has ever hidden its text.

 private:
  std::map<std::string, Document> documents_;
};

}  // namespace handrail::native
