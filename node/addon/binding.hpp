// Makes JavaScript functions of C++ ones. node/src checks arguments first, to name them in its errors; a wrong one that
// gets here all the same is thrown back, and never used.
#pragma once

#define NAPI_VERSION 8
#define NAPI_CPP_EXCEPTIONS
// A worker that is being terminated takes no more errors.
#define NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS
#include <napi.h>

#include <typeinfo>

#include "base/error.hpp"
#include "handrail/accessibility_tree.hpp"

namespace handrail::node {

template <class T>
constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class T>
napi_type_tag tag_of() {
  return {0x68616e647261696c, typeid(T).hash_code()};
}

// Any class that is not named here travels as an opaque handle.
template <class T>
decltype(auto) from_js(const Napi::Value& value) {
  if constexpr (std::is_base_of_v<Napi::Value, T>) {
    return value.As<T>();
  } else if constexpr (std::is_same_v<T, bool>) {
    return value.As<Napi::Boolean>().Value();
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return static_cast<T>(value.As<Napi::Number>().Int64Value());
  } else if constexpr (std::is_same_v<T, std::string>) {
    return value.As<Napi::String>().Utf8Value();
  } else if constexpr (is_optional<T>) {
    return value.IsNull() || value.IsUndefined() ? T() : T(from_js<typename T::value_type>(value));
  } else {
    const napi_type_tag tag = tag_of<T>();
    if (!value.IsExternal() || !value.As<Napi::External<T>>().CheckTypeTag(&tag))
      throw Error(Code::invalid_args, "That is not the handle that this call takes", "Use the package's own classes.");
    return *value.As<Napi::External<T>>().Data();
  }
}

template <class T, class Finalizer>
Napi::Value handle_to_js(Napi::Env env, T object, const Finalizer& finalize) {
  const auto handle = Napi::External<T>::New(env, new T(std::move(object)), [finalize](Napi::Env, T* held) {
    finalize(*held);
    delete held;
  });
  const napi_type_tag tag = tag_of<T>();
  handle.TypeTag(&tag);
  return handle;
}

Napi::Value to_js(Napi::Env env, const BoundingBox& box);
Napi::Value to_js(Napi::Env env, const AccessibilityNode& node);

template <class T>
Napi::Value to_js(Napi::Env env, const T& value) {  // NOLINT(misc-no-recursion): as deep as a tree, which is bounded.
  if constexpr (std::is_base_of_v<Napi::Value, T>) {
    return value;
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return Napi::Value::From(env, value);
  } else if constexpr (is_optional<T>) {
    return value ? to_js(env, *value) : env.Null();
  } else if constexpr (std::ranges::range<T>) {
    Napi::Array array = Napi::Array::New(env, value.size());
    for (std::uint32_t at = 0; const auto& each : value) {
      const Napi::HandleScope scope(env);
      array.Set(at++, to_js(env, each));
    }
    return array;
  } else {
    return handle_to_js(env, value, [](const T&) {});
  }
}

inline Napi::Error error_to_js(Napi::Env env, const Error& error) {
  Napi::Error thrown = Napi::Error::New(env, error.message);
  thrown.Set("code", std::string(code_name(error.code)));
  thrown.Set("suggestion", error.suggestion);
  return thrown;
}

class Exports {
 public:
  explicit Exports(Napi::Object object) : object_(object) {}

  template <class Result, class... Arguments>
  void add(const char* name, std::function<Result(Arguments...)> function) {
    const auto call = [function = std::move(function)]<std::size_t... At>(const Napi::CallbackInfo& info,
                                                                          std::index_sequence<At...>) {
      return function(from_js<std::remove_cvref_t<Arguments>>(info[At])...);
    };
    object_.Set(name, Napi::Function::New(object_.Env(), [call](const Napi::CallbackInfo& info) -> Napi::Value {
                  try {
                    if constexpr (std::is_void_v<Result>) {
                      call(info, std::index_sequence_for<Arguments...>());
                      return info.Env().Undefined();
                    } else {
                      return to_js(info.Env(), call(info, std::index_sequence_for<Arguments...>()));
                    }
                  } catch (const Napi::Error&) {
                    throw;
                  } catch (const std::exception& exception) {
                    throw error_to_js(info.Env(), as_error(exception));
                  }
                }));
  }

  // The object comes first.
  template <class Result, class Class, class... Arguments>
  void add(const char* name, Result (Class::*method)(Arguments...) const) {
    add(name, std::function<std::remove_cvref_t<Result>(const Class&, Arguments...)>(method));
  }

  template <class Callable>
  void add(const char* name, Callable callable) {
    add(name, std::function(std::move(callable)));
  }

 private:
  Napi::Object object_;
};

void export_sessions(Napi::Env env, Exports& exports);

}  // namespace handrail::node
