// A form that is sent with GET puts its password in the URL. This masks it in replies.
#pragma once

#include <string>
#include <unordered_set>

#include "model/hash.hpp"

namespace handrail::web {

class Secrets {
 public:
  void remember(std::string_view secret);
  // Masks each query value that is a remembered secret or is named like one, and each password before a host.
  std::string mask(std::string_view text) const;

 private:
  std::unordered_set<Hash> known_;
};

}  // namespace handrail::web
