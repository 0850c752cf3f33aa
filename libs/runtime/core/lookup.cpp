// Errors by number and functions by name. These work before cuInit, and without a GPU.
#include <cstring>
#include <string_view>

#include "core/ignored_faults.h"
#include "core/older_forms.h"
#include "core/stack.h"
#include "interface/unsupported.h"

namespace scalepy {
namespace {

template <const char *ErrorText::*Field> void get_error_text(CUresult code, const char **text) {
  note_error_examined(code);
  const ErrorText *error = find_error(code);
  given(text) = error && error->driver_name ? error->*Field : nullptr;
  require(*text != nullptr);
}

// A row of driver_versions.def. It has an offset into the tables, or else a function for each of them.
struct Form {
  const char *name;  // without "cu"
  int version;
  size_t offset;
  void *functions[2] = {};
  bool is_narrow = false;
};

template <class Function> void *erased(Function *function) { return reinterpret_cast<void *>(function); }

std::span<const Form> all_forms() {
#define __SCALEPY_RENAMED(name, version, function) {#name, version, offsetof(Driver, function)},
#define __SCALEPY_PRESENT(name, version) __SCALEPY_RENAMED(name, version, name)
#define __SCALEPY_OVERLOADED(name, version, ...) __SCALEPY_RENAMED(name, version, name)
#define __SCALEPY_ALIKE(name, version, ...) __SCALEPY_RENAMED(name, version, name)
#define __SCALEPY_OLDER(name, version, symbol, ...) \
  {#name, version, 0, {erased(OlderForms<0>::symbol), erased(OlderForms<1>::symbol)}},
#define __SCALEPY_NARROW(name, version) \
  {#name, version, 0, {erased<NarrowForm>(Unsupported<"cu" #name " of CUDA 3.1">())}, true},
#define __SCALEPY_PER_THREAD(...)
  static const Form forms[] = {
#include "scalepy/api/driver_versions.def"
  };
  return forms;
}

void *function_of(const Form &form, bool per_thread) {
  void *function = form.functions[per_thread && !form.is_narrow];
  const Driver &table = started_drivers().tables[per_thread];
  if (!function)
    std::memcpy(&function, reinterpret_cast<const char *>(&table) + form.offset, sizeof function);
  return function;
}

void get_proc_address(const char *symbol, void **function, int version, cuuint64_t flags,
                      CUdriverProcAddressQueryResult *outcome) {
  require(symbol && function && flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  const std::string_view asked = std::string_view(symbol).starts_with("cu") ? symbol + 2 : "";
  const Form *newest = nullptr;
  bool is_known = false;
  for (const Form &form : all_forms()) {
    if (form.name != asked) continue;
    is_known = true;
    if (form.version <= version) newest = &form;
  }
  const auto vendors_own = backend().offered.tables[0].GetProcAddress;
  if ((!newest || newest->is_narrow) && vendors_own)
    return check(vendors_own(symbol, function, version, flags, outcome));
  *function = newest ? function_of(*newest, flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) : nullptr;
  set_if_given(outcome, newest     ? CU_GET_PROC_ADDRESS_SUCCESS
                        : is_known ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
                                   : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
}

}  // namespace

void add_lookup_functions(Driver &table) {
  table.GetErrorName = guarded<get_error_text<&ErrorText::driver_name>>;
  table.GetErrorString = guarded<get_error_text<&ErrorText::description>>;
  table.GetProcAddress = guarded<get_proc_address>;
}

}  // namespace scalepy
