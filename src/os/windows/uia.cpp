#include "os/uia.hpp"

// clang-format off
#include <windows.h>
#include <ole2.h>
#include <uiautomation.h>
#include <wrl/client.h>
// clang-format on

#include "os/windows/wide.hpp"

namespace handrail::os::uia {
namespace {

using Microsoft::WRL::ComPtr;

#define HANDRAIL_CHECK_PROPERTY(name, number) static_assert(UIA_##name##PropertyId == (number));
#define HANDRAIL_CHECK_TYPE(name) static_assert(UIA_##name##ControlTypeId == static_cast<int>(ControlType::name));
HANDRAIL_UIA_PROPERTIES(HANDRAIL_CHECK_PROPERTY)
HANDRAIL_UIA_CONTROL_TYPES(HANDRAIL_CHECK_TYPE)
static_assert(static_cast<int>(Scope::element) == TreeScope_Element &&
              static_cast<int>(Scope::subtree) == TreeScope_Subtree &&
              static_cast<int>(Scope::with_children) ==
                  (static_cast<int>(TreeScope_Element) | static_cast<int>(TreeScope_Children)));
static_assert(status::no_pattern == Status(E_NOINTERFACE) && status::not_implemented == Status(E_NOTIMPL) &&
              status::access_denied == Status(E_ACCESSDENIED) && status::invalid_argument == Status(E_INVALIDARG));
static_assert(status::not_enabled == Status(UIA_E_ELEMENTNOTENABLED) &&
              status::not_available == Status(UIA_E_ELEMENTNOTAVAILABLE) &&
              status::not_supported == Status(UIA_E_NOTSUPPORTED) &&
              status::invalid_operation == Status(UIA_E_INVALIDOPERATION) &&
              status::timed_out == Status(UIA_E_TIMEOUT));
static_assert(status::call_rejected == Status(RPC_E_CALL_REJECTED) &&
              status::retry_later == Status(RPC_E_SERVERCALL_RETRYLATER) &&
              status::cannot_call_out == Status(RPC_E_CANTCALLOUT_ININPUTSYNCCALL));

template <class Number>
std::vector<Number> numbers_in(SAFEARRAY* array) {
  Number* first = nullptr;
  if (array == nullptr || FAILED(SafeArrayAccessData(array, reinterpret_cast<void**>(&first)))) return {};
  std::vector<Number> numbers(first, first + array->rgsabound[0].cElements);
  SafeArrayUnaccessData(array);
  return numbers;
}

Value value_of(const VARIANT& variant) {
  switch (variant.vt) {
    case VT_BOOL:
      return variant.boolVal != VARIANT_FALSE;
    case VT_I4:
      return static_cast<int>(variant.lVal);
    case VT_R8:
      return variant.dblVal;
    case VT_BSTR:
      return narrow({variant.bstrVal, SysStringLen(variant.bstrVal)});
    case VT_I4 | VT_ARRAY:
      return numbers_in<int>(variant.parray);
    case VT_R8 | VT_ARRAY:
      return numbers_in<double>(variant.parray);
    default:
      return {};
  }
}

HRESULT make_request(IUIAutomation2& automation, const CacheRequest& wanted,
                     ComPtr<IUIAutomationCacheRequest>& request) {
  ComPtr<IUIAutomationCondition> everything;
  HRESULT result = automation.CreateCacheRequest(&request);
  if (SUCCEEDED(result)) result = automation.CreateTrueCondition(&everything);
  if (SUCCEEDED(result)) result = request->put_TreeFilter(everything.Get());
  if (SUCCEEDED(result)) result = request->put_TreeScope(static_cast<TreeScope>(wanted.scope));
  if (FAILED(result)) return result;
  // An older Windows refuses the newer ones, which then read as empty.
  for (const Property property : wanted.properties) request->AddProperty(static_cast<PROPERTYID>(property));
  return S_OK;
}

class SystemElement : public Element {
 public:
  SystemElement(ComPtr<IUIAutomation2> automation, ComPtr<IUIAutomationElement> element)
      : automation_(std::move(automation)), element_(std::move(element)) {}

  static Status wrap(HRESULT status, const ComPtr<IUIAutomation2>& automation, ComPtr<IUIAutomationElement> element,
                     ElementPtr& result) {
    if (FAILED(status)) return static_cast<Status>(status);
    if (element.Get() == nullptr) return status::not_available;
    result = std::make_shared<SystemElement>(automation, std::move(element));
    return status::ok;
  }

  Value cached(Property property) const override {
    VARIANT variant;
    VariantInit(&variant);
    if (FAILED(element_->GetCachedPropertyValue(static_cast<PROPERTYID>(property), &variant))) return {};
    Value value = value_of(variant);
    VariantClear(&variant);
    return value;
  }

  std::vector<ElementPtr> cached_children() const override {
    ComPtr<IUIAutomationElementArray> array;
    int count = 0;
    // Without children it succeeds, and gives no array.
    if (FAILED(element_->GetCachedChildren(&array)) || array.Get() == nullptr || FAILED(array->get_Length(&count)))
      return {};
    std::vector<ElementPtr> children;
    for (int at = 0; at < count; ++at) {
      ComPtr<IUIAutomationElement> child;
      if (SUCCEEDED(array->GetElement(at, &child)) && child.Get() != nullptr)
        children.push_back(std::make_shared<SystemElement>(automation_, std::move(child)));
    }
    return children;
  }

  Status build_updated_cache(const CacheRequest& wanted, ElementPtr& result) const override {
    ComPtr<IUIAutomationCacheRequest> request;
    ComPtr<IUIAutomationElement> updated;
    HRESULT status = make_request(*automation_.Get(), wanted, request);
    if (SUCCEEDED(status)) status = element_->BuildUpdatedCache(request.Get(), &updated);
    return wrap(status, automation_, std::move(updated), result);
  }

  Status text(int max_length, std::string& result) const override {
    ComPtr<IUIAutomationTextRange> range;
    HRESULT status = on(UIA_TextPatternId, &IUIAutomationTextPattern::get_DocumentRange, range.GetAddressOf());
    BSTR text = nullptr;
    if (SUCCEEDED(status) && range.Get() != nullptr) status = range->GetText(max_length, &text);
    result = narrow({text, SysStringLen(text)});
    SysFreeString(text);
    return static_cast<Status>(status);
  }

  Status call(const Call& call) const override { return static_cast<Status>(dispatch(call)); }

 private:
  template <class Pattern, class... Arguments>
  HRESULT on(PATTERNID id, HRESULT (STDMETHODCALLTYPE Pattern::*method)(Arguments...), Arguments... arguments) const {
    ComPtr<Pattern> pattern;
    const HRESULT result =
        element_->GetCurrentPatternAs(id, __uuidof(Pattern), reinterpret_cast<void**>(pattern.GetAddressOf()));
    if (FAILED(result)) return result;
    return pattern.Get() == nullptr ? E_NOINTERFACE : (pattern.Get()->*method)(arguments...);
  }

  HRESULT set_value(const std::string& text) const {
    const std::wstring wide = widen(text);
    const std::unique_ptr<OLECHAR, decltype(&SysFreeString)> value(
        SysAllocStringLen(wide.data(), static_cast<UINT>(wide.size())), &SysFreeString);
    return value ? on(UIA_ValuePatternId, &IUIAutomationValuePattern::SetValue, value.get()) : E_OUTOFMEMORY;
  }

  HRESULT show_context_menu() const {
    ComPtr<IUIAutomationElement3> newer;
    const HRESULT result =
        element_->QueryInterface(__uuidof(IUIAutomationElement3), reinterpret_cast<void**>(newer.GetAddressOf()));
    return FAILED(result) ? result : newer->ShowContextMenu();
  }

  HRESULT dispatch(const Call& call) const {
    switch (call.method) {
      case Method::Invoke:
        return on(UIA_InvokePatternId, &IUIAutomationInvokePattern::Invoke);
      case Method::Toggle:
        return on(UIA_TogglePatternId, &IUIAutomationTogglePattern::Toggle);
      case Method::Expand:
        return on(UIA_ExpandCollapsePatternId, &IUIAutomationExpandCollapsePattern::Expand);
      case Method::Collapse:
        return on(UIA_ExpandCollapsePatternId, &IUIAutomationExpandCollapsePattern::Collapse);
      case Method::Select:
        return on(UIA_SelectionItemPatternId, &IUIAutomationSelectionItemPattern::Select);
      case Method::AddToSelection:
        return on(UIA_SelectionItemPatternId, &IUIAutomationSelectionItemPattern::AddToSelection);
      case Method::RemoveFromSelection:
        return on(UIA_SelectionItemPatternId, &IUIAutomationSelectionItemPattern::RemoveFromSelection);
      case Method::SetValue:
        return set_value(call.text);
      case Method::SetRangeValue:
        return on(UIA_RangeValuePatternId, &IUIAutomationRangeValuePattern::SetValue, call.number);
      case Method::SetScrollPercent:
        return on(UIA_ScrollPatternId, &IUIAutomationScrollPattern::SetScrollPercent, call.number, call.vertical);
      case Method::Realize:
        return on(UIA_VirtualizedItemPatternId, &IUIAutomationVirtualizedItemPattern::Realize);
      case Method::ScrollIntoView:
        return on(UIA_ScrollItemPatternId, &IUIAutomationScrollItemPattern::ScrollIntoView);
      case Method::DoDefaultAction:
        return on(UIA_LegacyIAccessiblePatternId, &IUIAutomationLegacyIAccessiblePattern::DoDefaultAction);
      case Method::SetFocus:
        return element_->SetFocus();
      case Method::ShowContextMenu:
        return show_context_menu();
    }
    return E_NOTIMPL;
  }

  ComPtr<IUIAutomation2> automation_;
  ComPtr<IUIAutomationElement> element_;
};

class SystemClient : public Client {
 public:
  explicit SystemClient(ComPtr<IUIAutomation2> automation) : automation_(std::move(automation)) {}

  void set_timeouts(unsigned connection_ms, unsigned transaction_ms) override {
    automation_->put_ConnectionTimeout(connection_ms);
    automation_->put_TransactionTimeout(transaction_ms);
  }

  void set_auto_focus(bool is_on) override { automation_->put_AutoSetFocus(is_on ? TRUE : FALSE); }

  Status from_window(std::uint64_t window, const CacheRequest& wanted, ElementPtr& result) override {
    ComPtr<IUIAutomationCacheRequest> request;
    ComPtr<IUIAutomationElement> element;
    HRESULT status = make_request(*automation_.Get(), wanted, request);
    if (SUCCEEDED(status))
      status = automation_->ElementFromHandleBuildCache(reinterpret_cast<UIA_HWND>(window), request.Get(), &element);
    return SystemElement::wrap(status, automation_, std::move(element), result);
  }

 private:
  ComPtr<IUIAutomation2> automation_;
};

}  // namespace

Status connect(std::shared_ptr<Client>& client) {
  // Each request has a thread of its own. This keeps the multithreaded apartment open, and they all belong to it.
  static const HRESULT apartment = [] {
    CO_MTA_USAGE_COOKIE cookie{};
    return CoIncrementMTAUsage(&cookie);
  }();
  ComPtr<IUIAutomation2> automation;
  const HRESULT result = FAILED(apartment) ? apartment
                                           : CoCreateInstance(__uuidof(CUIAutomation8), nullptr, CLSCTX_INPROC_SERVER,
                                                              __uuidof(IUIAutomation2),
                                                              reinterpret_cast<void**>(automation.GetAddressOf()));
  if (SUCCEEDED(result)) client = std::make_shared<SystemClient>(std::move(automation));
  return static_cast<Status>(result);
}

}  // namespace handrail::os::uia
