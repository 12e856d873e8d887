// Chooses a delivery in examples/shop.html, whose path is the argument.
#include <handrail/handrail.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  const handrail::Client client = handrail::Client::in_process();
  client.text("open", {{"url", argc > 1 ? argv[1] : "shop.html"}});
  std::cout << client.text("expand", {{"ref", R"(button "Delivery options")"}}) << '\n';

  const handrail::Value options = client.data("find", {{"role", "radio"}});
  for (const handrail::Value& option : options.as_array()) std::cout << option["name"].as_string() << '\n';
  std::cout << client.text("check", {{"ref", options[1]["ref"]}}) << '\n';
} catch (const handrail::Error& error) {
  std::cerr << handrail::code_name(error.code) << ": " << error.message << '\n' << error.suggestion << '\n';
  return 1;
}
