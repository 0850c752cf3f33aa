// A test double of NVIDIA's driver. It checks each call and writes it to DOUBLE_LOG as a line of JSON. Memory
// is the host's, and kernels do not run. A function that is not here is one that the driver lacks.
//
// DOUBLE_GPUS lists compute capabilities, DOUBLE_VERSION is the driver's, and DOUBLE_INIT what cuInit
// returns. A launch takes a millisecond, or a little less if its function is DOUBLE_FASTEST. With
// DOUBLE_PERIOD that time rises over so many launches, again and again. DOUBLE_DELAYED lists launches, as
// "[0][5]", that take longer. With DOUBLE_IS_BUSY no event ever passes. Kernels have DOUBLE_REGISTERS, or as
// many as their module was allowed.
#include <sys/mman.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <sstream>

#include "cubin.h"

namespace {

int setting(const char *name, int otherwise) {
  return std::getenv(name) ? std::atoi(std::getenv(name)) : otherwise;
}

void require(bool condition, CUresult code = CUDA_ERROR_INVALID_VALUE, const char *fault = nullptr) {
  if (!condition) throw Refusal{code, fault};
}

template <class T> T &given(T *pointer) {
  require(pointer);
  return *pointer;
}

}  // namespace

// A reset keeps a primary context's handle, and ends all that was made in it.
struct CUctx_st {
  int device, capability;
  unsigned long long id = 0;  // 0 while it is not active
  int references = 0;
  unsigned flags = 0;
};

// Objects are never freed, so that a stale handle is known for what it is.
struct Owned {
  CUcontext context;
  unsigned long long context_id;
  size_t number;
  bool destroyed = false;

  bool is_alive() const { return !destroyed && context->id == context_id; }
};
struct CUstream_st : Owned {
  bool is_capturing = false;
};
struct CUlinkState_st : Owned {};
struct CUevent_st : Owned {
  bool recorded = false;
  double time = 0;
};
struct CUfunc_st {
  CUmodule module;
  std::string name;
  std::vector<Parameter> parameters;
  int most_dynamic_shared = 48 << 10;
};
struct CUmod_st : Owned {
  int registers = 0;
  std::map<std::string, CUfunc_st> functions = {};
  std::map<std::string, std::pair<CUdeviceptr, size_t>> variables = {};
};

namespace {

struct Allocation : Owned {
  CUdeviceptr start = 0;
  size_t size = 0;
};

struct State {
  std::mutex mutex;
  bool started = false;
  unsigned long long last_context_id = 0;
  double milliseconds = 0;
  int launches = 0;
  std::deque<CUctx_st> primaries;
  std::deque<CUstream_st> streams;
  std::deque<CUevent_st> events;
  std::deque<CUmod_st> modules;
  std::deque<CUlinkState_st> links;
  std::deque<Allocation> allocations;
  std::ofstream log{std::getenv("DOUBLE_LOG")};
  std::ostringstream notes;
};
// Programs make calls as they exit.
State &state = *new State;

constexpr int deepest_stack = 16;
thread_local CUcontext context_stack[deepest_stack];
thread_local int depth = 0;
thread_local bool is_per_thread_call = false;

void note(const char *name, long long value) { state.notes << ", \"" << name << "\": " << value; }
void note(const char *name, const std::string &text) {
  state.notes << ", \"" << name << "\": \"" << text << '"';
}

template <class Body> CUresult answer(const char *function, Body body) {
  std::lock_guard lock(state.mutex);
  CUresult status = CUDA_SUCCESS;
  state.notes.str("");
  try {
    const std::string_view name = function;
    require(state.started || name == "cuInit" || name == "cuDriverGetVersion", CUDA_ERROR_NOT_INITIALIZED);
    body();
  } catch (const Refusal &refusal) {
    status = refusal.code;
    if (refusal.fault) note("fault", refusal.fault);
  }
  state.log << "{\"call\": \"" << function << "\", \"status\": " << status << state.notes.str() << '}'
            << std::endl;
  return status;
}
#define ANSWER(...) return answer(__func__, [&] __VA_ARGS__)

CUctx_st &primary(CUdevice device) {
  require(device >= 0 && size_t(device) < state.primaries.size(), CUDA_ERROR_INVALID_DEVICE);
  return state.primaries[device];
}

CUcontext known(CUcontext context) {
  require(std::ranges::any_of(state.primaries, [&](auto &each) { return &each == context; }),
          CUDA_ERROR_INVALID_CONTEXT, "no such context");
  return context;
}

CUctx_st &active(CUcontext context) {
  require(context, CUDA_ERROR_INVALID_CONTEXT);
  require(known(context)->id != 0, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return *context;
}

CUcontext top_of_stack() { return depth ? context_stack[depth - 1] : nullptr; }
CUctx_st &current() { return active(top_of_stack()); }

template <class T> T &create(std::deque<T> &all) {
  note("device", current().device);
  return all.emplace_back(T{{&current(), current().id, all.size()}});
}

template <class T> T &live(std::deque<T> &all, T *handle) {
  require(std::ranges::any_of(all, [&](T &each) { return &each == handle; }), CUDA_ERROR_INVALID_HANDLE,
          "no such handle");
  require(handle->is_alive(), CUDA_ERROR_INVALID_HANDLE, "the handle was destroyed");
  return *handle;
}

// Notes which stream a handle means in this call, and gives its context.
CUctx_st &use_stream(CUstream stream) {
  if (!stream) stream = is_per_thread_call ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
  if (stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD) {
    note("stream", stream == CU_STREAM_LEGACY ? "legacy" : "per thread");
    return current();
  }
  note("stream", live(state.streams, stream).number);
  return *stream->context;
}

// Addresses are never given out twice, and all have an unmapped page after them.
CUdeviceptr allocate(size_t size) {
  Allocation &allocation = create(state.allocations);
  void *start = mmap(nullptr, size + 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(start != MAP_FAILED && mprotect(start, size, PROT_READ | PROT_WRITE) == 0,
          CUDA_ERROR_OUT_OF_MEMORY);
  allocation.size = size;
  return allocation.start = CUdeviceptr(start);
}

Allocation *allocation_at(CUdeviceptr address) {
  for (Allocation &each : state.allocations) {
    if (address < each.start || address >= each.start + each.size) continue;
    require(each.is_alive(), CUDA_ERROR_INVALID_VALUE, "the memory was freed");
    return &each;
  }
  return nullptr;
}

// An address outside all allocations is taken for the host's, if the call allows that.
char *memory(CUdeviceptr address, size_t size, bool allows_host = false) {
  const Allocation *allocation = allocation_at(address);
  require(allocation ? size <= allocation->start + allocation->size - address : allows_host && address);
  return reinterpret_cast<char *>(address);
}

void copy(void *target, const void *source, size_t size, CUstream stream) {
  use_stream(stream);
  note("bytes", size);
  std::memmove(target, source, size);
}

CUfunc_st &function_at(CUfunction handle) {
  for (CUmod_st &module : state.modules) {
    for (auto &[name, function] : module.functions) {
      if (&function == handle) return live(state.modules, &module).functions.at(name);
    }
  }
  throw Refusal{CUDA_ERROR_INVALID_HANDLE, "no such function"};
}

Cubin read_image(const char *image, int gpu) {
  const bool is_elf = std::strncmp(image, ELFMAG, SELFMAG) == 0;
  require(is_elf || std::strstr(image, ".version"), CUDA_ERROR_INVALID_IMAGE, "neither a cubin nor PTX");
  if (!is_elf) {
    require(std::strstr(image, ".target sm_"), CUDA_ERROR_INVALID_PTX, "PTX with no target");
    note("image", "compute_" + std::to_string(std::atoi(std::strstr(image, ".target sm_") + 11)));
    return compile_ptx(image, gpu);
  }
  Cubin cubin = read_cubin(image);
  note("image", "sm_" + std::to_string(cubin.capability));
  require(cubin.capability / 10 == gpu / 10 && cubin.capability <= gpu, CUDA_ERROR_NO_BINARY_FOR_GPU,
          "a cubin for another GPU");
  return cubin;
}

void launch(CUfunction handle, const CUlaunchConfig &shape, void **arguments) {
  const CUfunc_st &function = function_at(handle);
  note("kernel", function.name);
  note("device", function.module->context->device);
  require(&use_stream(shape.hStream) == function.module->context, CUDA_ERROR_INVALID_HANDLE,
          "the function is of another context");
  const size_t threads = size_t(shape.blockDimX) * shape.blockDimY * shape.blockDimZ;
  require(shape.gridDimX && shape.gridDimY && shape.gridDimZ && threads && threads <= 1024);
  require(threads * function.module->registers <= 1 << 16, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  note("registers", function.module->registers);
  require(shape.sharedMemBytes <= unsigned(function.most_dynamic_shared));
  require(arguments || function.parameters.empty());
  const bool is_fast = function.name == (std::getenv("DOUBLE_FASTEST") ?: "");
  const std::string number = '[' + std::to_string(state.launches) + ']';
  if (std::strstr(std::getenv("DOUBLE_DELAYED") ?: "", number.c_str())) state.milliseconds += 1;
  state.milliseconds += (is_fast ? 0.9 : 1) * (1 + state.launches++ % setting("DOUBLE_PERIOD", 1));
  state.notes << ", \"shape\": [" << shape.gridDimX << ", " << shape.gridDimY << ", " << shape.gridDimZ
              << ", " << shape.blockDimX << ", " << shape.blockDimY << ", " << shape.blockDimZ << ", "
              << shape.sharedMemBytes << "], \"arguments\": [";
  // The cubin says how many bytes each argument has.
  for (size_t index = 0; index < function.parameters.size(); index++) {
    state.notes << (index ? ", \"" : "\"");
    for (const uint8_t byte :
         std::string_view(static_cast<char *>(arguments[index]), function.parameters[index].size))
      state.notes << "0123456789abcdef"[byte >> 4] << "0123456789abcdef"[byte & 15];
    state.notes << '"';
  }
  state.notes << ']';
}

}  // namespace

// Devices and contexts

CUresult cuInit(unsigned flags) {
  ANSWER({
    require(flags == 0);
    require(setting("DOUBLE_INIT", 0) == 0, CUresult(setting("DOUBLE_INIT", 0)));
    std::istringstream gpus(std::getenv("DOUBLE_GPUS"));
    for (int capability; !state.started && gpus >> capability;)
      state.primaries.push_back({int(state.primaries.size()), capability});
    require(!state.primaries.empty(), CUDA_ERROR_NO_DEVICE);
    state.started = true;
  });
}

CUresult cuDriverGetVersion(int *version) {
  ANSWER({ given(version) = setting("DOUBLE_VERSION", 13000); });
}
CUresult cuDeviceGetCount(int *count) {
  ANSWER({ given(count) = state.primaries.size(); });
}
CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  ANSWER({ given(device) = primary(ordinal).device; });
}

CUresult cuDeviceGetName(char *name, int room, CUdevice) {
  ANSWER({ std::snprintf(&given(name), room, "Double %d", setting("DOUBLE_MODEL", 1)); });
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  ANSWER({
    const int capability = primary(device).capability;
    const bool is_major = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
    require(is_major || attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, CUDA_ERROR_INVALID_VALUE,
            "the double lacks this attribute");
    given(value) = is_major ? capability / 10 : capability % 10;
  });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  ANSWER({
    given(context) = &primary(device);
    if (!(*context)->id) (*context)->id = ++state.last_context_id;
    (*context)->references++;
    note("device", device);
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  ANSWER({
    require(primary(device).references > 0, CUDA_ERROR_INVALID_CONTEXT, "released more than retained");
    if (--primary(device).references == 0) primary(device).id = 0;
  });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  ANSWER({ primary(device).id = 0; });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *is_active) {
  ANSWER({
    given(flags) = primary(device).flags;
    given(is_active) = primary(device).id != 0;
  });
}

CUresult cuCtxGetCurrent(CUcontext *context) {
  ANSWER({ given(context) = top_of_stack(); });
}
CUresult cuCtxGetDevice(CUdevice *device) {
  ANSWER({ given(device) = current().device; });
}
CUresult cuCtxSynchronize() {
  ANSWER({ note("device", current().device); });
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
  ANSWER({ given(id) = active(context ?: top_of_stack()).id; });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  ANSWER({
    depth = std::max(depth - 1, 0);
    if (context) context_stack[depth++] = known(context);
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  ANSWER({
    require(depth < deepest_stack, CUDA_ERROR_UNKNOWN, "contexts are pushed and not popped");
    require(context);
    context_stack[depth++] = known(context);
  });
}

CUresult cuCtxPopCurrent(CUcontext *context) {
  ANSWER({
    require(depth > 0, CUDA_ERROR_INVALID_CONTEXT, "nothing to pop");
    if (context) *context = top_of_stack();
    depth--;
  });
}

// Memory

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
  ANSWER({
    current();
    require(size != 0);
    given(address) = allocate(size);
  });
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t size, unsigned flags) {
  ANSWER({
    require(size != 0 && (flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST));
    given(address) = allocate(size);
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  ANSWER({
    Allocation *allocation = allocation_at(address);
    require(!address || (allocation && allocation->start == address));
    if (allocation) allocation->destroyed = true;
  });
}

// With DOUBLE_MAPS_TWICE, it answers as for memory that may have a second address.
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *names, void **values,
                                CUdeviceptr address) {
  ANSWER({
    const Allocation *allocation = allocation_at(address);
    for (unsigned index = 0; allocation && index < count; index++) {
      switch (names[index]) {
        case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
          *static_cast<CUdeviceptr *>(values[index]) = allocation->start;
          break;
        case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *static_cast<size_t *>(values[index]) = allocation->size; break;
        case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
          *static_cast<bool *>(values[index]) = !setting("DOUBLE_MAPS_TWICE", 0);
          break;
        case CU_POINTER_ATTRIBUTE_IS_MANAGED: *static_cast<bool *>(values[index]) = false; break;
        default: require(false, CUDA_ERROR_INVALID_VALUE, "the double lacks this attribute");
      }
    }
  });
}

CUresult cuMemcpyAsync(CUdeviceptr target, CUdeviceptr source, size_t size, CUstream stream) {
  ANSWER({ copy(memory(target, size, true), memory(source, size, true), size, stream); });
}

CUresult cuMemcpy(CUdeviceptr target, CUdeviceptr source, size_t size) {
  ANSWER({ copy(memory(target, size, true), memory(source, size, true), size, nullptr); });
}

CUresult cuMemcpyHtoD(CUdeviceptr target, const void *source, size_t size) {
  ANSWER({ copy(memory(target, size), source, size, nullptr); });
}

CUresult cuMemcpyDtoH(void *target, CUdeviceptr source, size_t size) {
  ANSWER({ copy(target, memory(source, size), size, nullptr); });
}

CUresult cuMemcpyDtoD(CUdeviceptr target, CUdeviceptr source, size_t size) {
  ANSWER({ copy(memory(target, size), memory(source, size), size, nullptr); });
}

CUresult cuMemsetD8Async(CUdeviceptr target, unsigned char value, size_t size, CUstream stream) {
  ANSWER({
    use_stream(stream);
    std::memset(memory(target, size), value, size);
  });
}

// Streams and events

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  ANSWER({
    require(flags <= CU_STREAM_NON_BLOCKING);
    note("flags", flags);
    given(stream) = &create(state.streams);
  });
}

CUresult cuStreamDestroy(CUstream stream) {
  ANSWER({ live(state.streams, stream).destroyed = true; });
}
CUresult cuStreamSynchronize(CUstream stream) {
  ANSWER({ use_stream(stream); });
}
CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  ANSWER({ given(context) = &use_stream(stream); });
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) {
  ANSWER({ live(state.streams, stream).is_capturing = true; });
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  ANSWER({ given(status) = CUstreamCaptureStatus(live(state.streams, stream).is_capturing); });
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  static thread_local CUstreamCaptureMode in_force = CU_STREAM_CAPTURE_MODE_GLOBAL;
  ANSWER({ std::swap(given(mode), in_force); });
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  ANSWER({
    note("flags", flags);
    given(event) = &create(state.events);
  });
}

CUresult cuEventDestroy(CUevent event) {
  ANSWER({ live(state.events, event).destroyed = true; });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  ANSWER({
    require(live(state.events, event).context == &use_stream(stream), CUDA_ERROR_INVALID_HANDLE);
    event->recorded = true;
    event->time = state.milliseconds;
  });
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  ANSWER({
    require(live(state.events, start).recorded && live(state.events, end).recorded,
            CUDA_ERROR_INVALID_HANDLE);
    require(!setting("DOUBLE_IS_BUSY", 0), CUDA_ERROR_NOT_READY);
    given(milliseconds) = end->time - start->time;
  });
}

// Modules and launches

CUresult cuModuleLoadDataEx(CUmodule *handle, const void *image, unsigned count, CUjit_option *names,
                            void **values) {
  ANSWER({
    require(handle && image);
    const Cubin cubin = read_image(static_cast<const char *>(image), current().capability);
    CUmod_st &module = create(state.modules);
    const bool is_limited = count && names[0] == CU_JIT_MAX_REGISTERS;
    module.registers = is_limited ? intptr_t(values[0]) : setting("DOUBLE_REGISTERS", 32);
    std::string kernels;
    for (const auto &[name, parameters] : cubin.kernels) {
      module.functions[name] = {&module, name, parameters};
      kernels += (kernels.empty() ? "" : " ") + name;
    }
    note("kernels", kernels);
    std::string variables;
    for (const auto &[name, value] : cubin.variables) {
      if (value.empty()) continue;
      variables += name + ' ';
      module.variables[name] = {allocate(value.size()), value.size()};
      value.copy(memory(module.variables[name].first, value.size()), value.size());
    }
    note("variables", variables);
    *handle = &module;
  });
}

CUresult cuModuleUnload(CUmodule module) {
  ANSWER({
    for (const auto &[name, place] : live(state.modules, module).variables)
      allocation_at(place.first)->destroyed = true;
    module->destroyed = true;
  });
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  ANSWER({
    require(live(state.modules, module).functions.contains(&given(name)), CUDA_ERROR_NOT_FOUND);
    given(function) = &module->functions[name];
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *size, CUmodule module, const char *name) {
  ANSWER({
    require(live(state.modules, module).variables.contains(&given(name)), CUDA_ERROR_NOT_FOUND);
    note("name", name);
    if (address) *address = module->variables[name].first;
    if (size) *size = module->variables[name].second;
  });
}

// A link takes images in, and cannot be completed.
CUresult cuLinkCreate(unsigned, CUjit_option *, void **, CUlinkState *link) {
  ANSWER({ given(link) = &create(state.links); });
}

CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void *image, size_t size, const char *,
                       unsigned, CUjit_option *, void **) {
  ANSWER({
    const std::string copy(static_cast<char *>(image), size);
    require(type == (copy.starts_with(ELFMAG) ? CU_JIT_INPUT_CUBIN : CU_JIT_INPUT_PTX),
            CUDA_ERROR_INVALID_IMAGE, "an image of another type");
    read_image(copy.c_str(), live(state.links, link).context->capability);
  });
}

// DOUBLE_VARIANTS_ATTRIBUTE names one in which variants are worse than their kernels.
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  ANSWER({
    const bool is_variant = function_at(function).name.find('$') != std::string::npos;
    const bool is_worse = is_variant && attribute == setting("DOUBLE_VARIANTS_ATTRIBUTE", -1);
    if (attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)
      given(value) = is_worse ? 127 : 1024;
    else if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
      given(value) = function->most_dynamic_shared;
    else
      given(value) = (attribute == CU_FUNC_ATTRIBUTE_NUM_REGS ? function->module->registers : 32) +
                     is_worse * setting("DOUBLE_WORSE_BY", 1);
  });
}

CUresult cuFuncGetName(const char **name, CUfunction function) {
  ANSWER({ given(name) = function_at(function).name.c_str(); });
}

CUresult cuFuncGetModule(CUmodule *module, CUfunction function) {
  ANSWER({ given(module) = function_at(function).module; });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  ANSWER({
    require(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    function_at(function).most_dynamic_shared = value;
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **extra) {
  ANSWER({
    require(!extra, CUDA_ERROR_INVALID_VALUE, "the double lacks packed arguments");
    launch(function, {grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream, nullptr, 0},
           arguments);
  });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *shape, CUfunction function, void **arguments, void **) {
  ANSWER({
    note("attributes", given(shape).numAttrs);
    launch(function, *shape, arguments);
  });
}

// The symbols in which stream 0 is the thread's own. Each resolves to its plain function, with a flag set.

template <auto Function, class... Parameters> constexpr auto per_thread(CUresult (*)(Parameters...)) {
  return +[](Parameters... arguments) {
    is_per_thread_call = true;
    const CUresult status = Function(arguments...);
    is_per_thread_call = false;
    return status;
  };
}

#define PER_THREAD(function, symbol)                                            \
  extern "C" auto resolve_##symbol() { return per_thread<function>(function); } \
  extern "C" decltype(function) symbol __attribute__((ifunc("resolve_" #symbol)));

PER_THREAD(cuMemcpy, cuMemcpy_ptds)
PER_THREAD(cuMemcpyHtoD, cuMemcpyHtoD_v2_ptds)
PER_THREAD(cuMemcpyDtoH, cuMemcpyDtoH_v2_ptds)
PER_THREAD(cuMemcpyDtoD, cuMemcpyDtoD_v2_ptds)
PER_THREAD(cuMemcpyAsync, cuMemcpyAsync_ptsz)
PER_THREAD(cuMemsetD8Async, cuMemsetD8Async_ptsz)
PER_THREAD(cuStreamSynchronize, cuStreamSynchronize_ptsz)
PER_THREAD(cuStreamGetCtx, cuStreamGetCtx_ptsz)
PER_THREAD(cuEventRecord, cuEventRecord_ptsz)
PER_THREAD(cuLaunchKernel, cuLaunchKernel_ptsz)
PER_THREAD(cuLaunchKernelEx, cuLaunchKernelEx_ptsz)
