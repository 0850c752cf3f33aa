// NVIDIA's driver already has the interface of a back end. All that it lacks is our fat binary.
#include "abi/constants.h"
#include "backends/nvidia/capability.h"
#include "backends/nvidia/image_choice.h"
#include "backends/nvidia/open.h"
#include "backends/nvidia/refitting.h"
#include "backends/nvidia/specialized_images.h"
#include "backends/nvidia/variants.h"
#include "interface/errors.h"
#include "interface/fatbin.h"
#include "os/system.h"

namespace scalepy::nvidia {
namespace {

constinit Drivers vendors_own{}, with_refitting{};
const Driver &vendor() { return vendors_own.tables[0]; }

fatbin::Image choose_image(const void *binary) {
  const unsigned capability = current_capability(vendor());
  const bool allows_cubins = std::string_view(std::getenv("CUDA_FORCE_PTX_JIT") ?: "") != "1";
  return fatbin::choose(binary, "sm_" + std::to_string(capability),
                        [&](const fatbin::Image &image) { return rank(image, capability, allows_cubins); });
}

LoadedModule load(const void *code, JitOptions options) {
  LoadedModule loaded;
  const auto load_code = [&](const void *chosen) {
    return vendor().ModuleLoadDataEx(&loaded.module, chosen, options.count, options.names, options.values);
  };
  Specialization *specialization = nullptr;
  if (fatbin::format_of(code) != fatbin::Format::ours) {
    check(load_code(code));
    note_registers(loaded.module, code, nullptr);
  } else {
    const fatbin::Image image = choose_image(code);
    loaded.managed_variables = image.managed_variables();
    // The program's options for the driver's compiler would be lost on another image.
    if (image.source_id != 0 && options.count == 0)
      specialization = Specialization::find(code, image, current_capability(vendor()));
    const std::string_view stored = specialization ? specialization->stored_code() : "";
    if (stored.empty() || load_code(stored.data()) != CUDA_SUCCESS) {
      if (!stored.empty()) specialization = nullptr;
      check(load_code(image.code.data()));
    }
    note_registers(loaded.module, code, &image);
  }
  note_module(loaded.module, specialization);
  return loaded;
}

void link_data(CUlinkState link, CUjitInputType type, void *data, size_t size, const char *name,
               unsigned count, CUjit_option *names, void **values) {
  fatbin::Image image{};
  if (data && size >= 32 && fatbin::format_of(data) == fatbin::Format::ours) {
    require(fatbin::bytes_of(data).size() <= size, CUDA_ERROR_INVALID_IMAGE);
    image = choose_image(data);
    require(image.managed_variables().empty(), CUDA_ERROR_NOT_SUPPORTED);
    type = image.kind == fatbin::Kind::cubin ? CU_JIT_INPUT_CUBIN : CU_JIT_INPUT_PTX;
    data = const_cast<char *>(image.code.data());
    size = image.code.size();
  }
  check(vendor().LinkAddData(link, type, data, size, name, count, names, values));
}

template <class Function> void find(void *library, const char *symbol, Function &function) {
  if (!find_symbol(library, symbol, function)) function = Always<CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER>();
}

void find_functions(void *library) {
  auto &[legacy, per_thread] = vendors_own.tables;
#define SUFFIX_none ""
#define SUFFIX_ptds "_ptds"
#define SUFFIX_ptsz "_ptsz"
#define FUNCTION(name, symbol, suffix, arity, kind) \
  find(library, #symbol, legacy.name);              \
  find(library, #symbol SUFFIX_##suffix, per_thread.name);
#include "interface/driver_functions.def"
#undef FUNCTION
}

// A driver often outlives its card, and may then fail in any way.
void start_driver() {
  const CUresult status = vendor().Init(0);
  if (status == CUDA_ERROR_STUB_LIBRARY) throw Unavailable{"libcuda.so.1 is only the toolkit's stub"};
  if (status != CUDA_SUCCESS && status != CUDA_ERROR_NO_DEVICE) {
    const ErrorText *error = find_error(status);
    throw Unavailable{"the driver does not start (" + (error ? error->description : std::to_string(status)) +
                          "): see nvidia-smi",
                      status};
  }
  int count = 0;
  if (status != CUDA_SUCCESS || vendor().DeviceGetCount(&count) != CUDA_SUCCESS || count == 0)
    throw Unavailable{"the driver sees no GPU"};
}

}  // namespace

Backend open() {
  const std::string advice = "install driver " + std::to_string(abi::oldest_nvidia_driver) + " or later";
  void *library = open_library("libcuda.so.1");
  if (!library) throw Unavailable{"libcuda.so.1 was not found: " + advice};
  find_functions(library);
  Specialization::resume_requests();  // the driver's start is most of a short program's time
  start_driver();
  int version = 0;
  vendor().DriverGetVersion(&version);
  if (version < abi::oldest_nvidia_version) {
    throw Unavailable{"the driver is too old, and supports only CUDA " + std::to_string(version / 1000) +
                          "." + std::to_string(version / 10 % 100) + ": " + advice,
                      CUDA_ERROR_SYSTEM_DRIVER_MISMATCH};
  }
  with_refitting = vendors_own;
  add_refitting(vendors_own, with_refitting);
  Backend result{{with_refitting, load}, version, folder_of(library), nullptr};
  for (Driver &table : result.offered.tables) table.LinkAddData = guarded<link_data>;
  add_variants(with_refitting, result.offered);
  return result;
}

}  // namespace scalepy::nvidia
