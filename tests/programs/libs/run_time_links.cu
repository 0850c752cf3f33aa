// flags: -lcuda -lnvrtc -lnvJitLink -lnvfatbin -lnvptxcompiler_static
// NVRTC's headers and log, and the libraries that take its output further.
#include <nvFatbin.h>
#include <nvJitLink.h>
#include <nvPTXCompiler.h>
#define NVRTC_GET_TYPE_NAME 1
#include <nvrtc.h>

#include "../api/check.h"

using Words = std::vector<const char *>;

struct Compiled {
  int status;
  std::string log, ptx, link_time_code;
};

template <class Handle, class Size, class Get> std::string read(Handle handle, Size size_of, Get get) {
  size_t size = 0;
  OK(size_of(handle, &size));
  std::string bytes(size, '\0');
  if (size > 0) OK(get(handle, bytes.data()));
  return bytes;
}

Compiled compile(const char *source, Words options, Words names = {}, Words headers = {}) {
  nvrtcProgram program;
  OK(nvrtcCreateProgram(&program, source, "main.cu", names.size(), headers.data(), names.data()));
  const int status = nvrtcCompileProgram(program, options.size(), options.data());
  const Compiled result = {status, read(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog),
                           read(program, nvrtcGetPTXSize, nvrtcGetPTX),
                           read(program, nvrtcGetLTOIRSize, nvrtcGetLTOIR)};
  OK(nvrtcDestroyProgram(&program));
  return result;
}

int result_of(const std::string &image) {
  CUmodule module;
  CUfunction kernel;
  int *value = upload({20});
  void *arguments[] = {&value};
  OK(cuModuleLoadData(&module, image.data()));
  OK(cuModuleGetFunction(&kernel, module, "run"));
  OK(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  return fetch(value, 1)[0];
}

// As NVRTC has no standard headers, sources define what they need of them.
const char *const without_a_library = R"(
  #include <type_traits>
  #include "own/step.h"
  typedef long long int64_t;
  extern "C" __global__ void run(int *value) {
    int64_t sum = isnan(*value * 1.f) + __CUDACC_RTC_MINIMAL__;
    for (int each : {STEP, std::move(*value)}) sum += each;
    *value = sum;
  })";

std::string whole_program() {
  const Words options = {"--minimal", "--builtin-move-forward=true", "-I/nowhere"};
  const Compiled lacking =
      compile("\n#include \"own/step.h\"", options, {"own/step.h"}, {"\n\n#include <absent.h>"});
  EXPECT(lacking.status == NVRTC_ERROR_COMPILATION);
  EXPECT(lacking.log.find("own/step.h(3): catastrophic error: cannot open source file \"absent.h\"") !=
         std::string::npos);
  EXPECT(compile("", {"--no-such-option"}).status == NVRTC_ERROR_INVALID_OPTION);

  const Compiled whole =
      compile(without_a_library, options, {"type_traits", "own/step.h"}, {"", "#define STEP 4"});
  if (whole.status) puts(whole.log.c_str());
  EXPECT(result_of(whole.ptx) == 25);
  return whole.ptx;
}

void link_two(const std::string &architecture) {
  const Compiled caller = compile(
      "__device__ int step(int); extern \"C\" __global__ void run(int *v) { *v = step(*v); }", {"-dlto"});
  const Compiled callee = compile(
      "#include <cuda_fp16.h>\n__device__ int step(int v) { return __half2int_rn(__half(v) * __half(3)); }",
      {"-rdc=true", "-I/usr/local/cuda/include"});
  EXPECT(caller.ptx.size() == 1 && callee.link_time_code.empty());
  nvJitLinkHandle link;
  const char *options[] = {"-lto", architecture.c_str()};
  FAILS(nvJitLinkCreate(&link, 0, nullptr), NVJITLINK_ERROR_NULL_INPUT);
  FAILS(nvJitLinkCreate(&link, 0, options), NVJITLINK_ERROR_MISSING_ARCH);
  OK(nvJitLinkCreate(&link, 2, options));
  OK(nvJitLinkAddData(link, NVJITLINK_INPUT_LTOIR, caller.link_time_code.data(), caller.link_time_code.size(),
                      "caller"));
  OK(nvJitLinkAddData(link, NVJITLINK_INPUT_ANY, callee.ptx.data(), callee.ptx.size(), "callee"));
  OK(nvJitLinkComplete(link));
  EXPECT(result_of(read(link, nvJitLinkGetLinkedCubinSize, nvJitLinkGetLinkedCubin)) == 60);
  OK(nvJitLinkDestroy(&link));
}

void assemble_and_pack(const std::string &ptx, const std::string &architecture) {
  nvPTXCompilerHandle compiler;
  const char *option = architecture.c_str();
  OK(nvPTXCompilerCreate(&compiler, ptx.size(), ptx.data()));
  OK(nvPTXCompilerCompile(compiler, 1, &option));
  EXPECT(result_of(read(compiler, nvPTXCompilerGetCompiledProgramSize, nvPTXCompilerGetCompiledProgram)) ==
         25);
  OK(nvPTXCompilerDestroy(&compiler));

  nvFatbinHandle binary;
  OK(nvFatbinCreate(&binary, nullptr, 0));
  OK(nvFatbinAddPTX(binary, ptx.data(), ptx.size(), "75", "whole", nullptr));
  EXPECT(result_of(read(binary, nvFatbinSize, nvFatbinGet)) == 25);
  OK(nvFatbinDestroy(&binary));
}

int main() {
  cudaDeviceProp device;
  OK(cudaGetDeviceProperties(&device, 0));
  const std::string architecture = "-arch=sm_" + std::to_string(device.major * 10 + device.minor);
  assemble_and_pack(whole_program(), architecture);
  link_two(architecture);

  std::string name;
  OK(nvrtcGetTypeName<const float>(&name));
  EXPECT(name == "float const");
  puts("done");
}
