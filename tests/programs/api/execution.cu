// flags: -lcuda
#include <string>

#include "check.h"

const char *const PTX = R"(.version 7.0
.target sm_75
.address_size 64
.visible .global .u32 digit = 7;
.visible .global .attribute(.managed) .u32 shared_with_host = 4;
.visible .entry push(.param .u64 place, .param .u32 extra) {
  .reg .b32 a, b; .reg .b64 p;
  ld.param.u64 p, [place]; ld.global.u32 a, [p]; ld.global.u32 b, [digit]; mad.lo.u32 a, a, 10, b;
  ld.param.u32 b, [extra]; add.u32 a, a, b; st.global.u32 [p], a;
})";

__global__ __launch_bounds__(128) void bounded(int *value) {
  __shared__ int cells[64];
  cells[threadIdx.x] = 1;
  __syncthreads();
  *value = cells[*value];
}

std::string saved(const char *suffix) {
  char name[] = "/tmp/moduleXXXXXX";
  FILE *file = fdopen(mkstemp(name), "w");
  fputs(PTX, file);
  fputs(suffix, file);
  fclose(file);
  return name;
}

void streams() {
  CUstream stream, other;
  CUevent start, end;
  CUcontext context, current;
  unsigned flags;
  int number;
  unsigned long long id, other_id;
  float time = -1;
  int *value = upload({0, 0, 0, 0}), seen = 0;
  OK(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -1));
  OK(cuStreamCreate(&other, 0));
  OK(cuStreamGetFlags(stream, &flags));
  EXPECT(flags == 1);
  OK(cudaStreamGetFlags(other, &flags));
  EXPECT(flags == 0);
  OK(cuStreamGetPriority(stream, &number));
  EXPECT(number == -1);
  OK(cudaStreamGetPriority(other, &number));
  EXPECT(number == 0);
  OK(cuStreamGetId(stream, &id));
  OK(cudaStreamGetId(other, &other_id));
  EXPECT(id != other_id);
  OK(cuStreamGetDevice(stream, &number));
  EXPECT(number == 0);
  OK(cudaStreamGetDevice(stream, &number));
  EXPECT(number == 0);
  OK(cuStreamGetCtx(stream, &context));
  OK(cuCtxGetCurrent(&current));
  EXPECT(context == current);
  CUstreamAttrValue policy = {};
  cudaStreamAttrValue runtime_policy = {};
  policy.syncPolicy = CU_SYNC_POLICY_YIELD;
  OK(cuStreamSetAttribute(other, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, &policy));
  cudaStream_t third;
  OK(cudaStreamCreateWithPriority(&third, 0, 0));
  OK(cudaStreamCopyAttributes(third, other));
  OK(cudaStreamGetAttribute(third, cudaStreamAttributeSynchronizationPolicy, &runtime_policy));
  EXPECT(runtime_policy.syncPolicy == cudaSyncPolicyYield);
  runtime_policy.syncPolicy = cudaSyncPolicySpin;
  OK(cudaStreamSetAttribute(third, cudaStreamAttributeSynchronizationPolicy, &runtime_policy));
  OK(cuStreamCopyAttributes(other, third));
  OK(cuStreamGetAttribute(other, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, &policy));
  EXPECT(policy.syncPolicy == CU_SYNC_POLICY_SPIN);

  OK(cuEventCreate(&start, 0));
  OK(cuEventCreate(&end, 0));
  OK(cuEventRecord(start, stream));
  append<<<1, 1, 0, stream>>>(value, 1);
  OK(cuEventRecordWithFlags(end, stream, 0));
  OK(cuStreamWaitEvent(other, end, 0));
  append<<<1, 1, 0, other>>>(value, 2);
  OK(cudaEventRecordWithFlags(end, other, 0));
  OK(cuLaunchHostFunc(other, [](void *data) { *(int *)data = 1; }, &seen));
  OK(cuStreamAddCallback(other, [](CUstream, CUresult, void *data) { *(int *)data *= 2; }, &seen, 0));
  OK(cudaStreamAddCallback(
      other, [](cudaStream_t, cudaError_t, void *data) { *(int *)data += 3; }, &seen, 0));
  OK(cuEventSynchronize(end));
  OK(cuEventElapsedTime(&time, start, end));
  OK(cuStreamSynchronize(other));
  OK(cuStreamQuery(other));
  EXPECT(time > 0 && seen == 5 && fetch(value, 1)[0] == 12);
  OK(cuEventDestroy(start));

  const CUdeviceptr flag = address(value + 1), wide = address(value + 2);
  OK(cuStreamWriteValue32(other, flag, 5, 0));
  OK(cuStreamWriteValue64(other, wide, 6, 0));
  OK(cuStreamWaitValue32(stream, flag, 5, CU_STREAM_WAIT_VALUE_EQ));
  OK(cuStreamWaitValue64(stream, wide, 6, CU_STREAM_WAIT_VALUE_GEQ));
  CUstreamBatchMemOpParams step = {};
  step.writeValue.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32, step.writeValue.address = address(value),
  step.writeValue.value = 4;
  OK(cuStreamBatchMemOp(stream, 1, &step, 0));
  EXPECT(fetch(value, 4) == Ints{4, 5, 6, 0});
  OK(cuStreamDestroy(stream));
}

void kernels() {
  cudaFuncAttributes attributes;
  CUfunction function;
  CUkernel kernel;
  const char *name;
  size_t offset, size;
  int number, blocks, grid, block, *value = upload({0}), digit = 1;
  OK(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000));
  OK(cudaFuncSetCacheConfig(bounded, cudaFuncCachePreferShared));
  OK(cudaFuncSetSharedMemConfig(bounded, cudaSharedMemBankSizeFourByte));
  OK(cudaFuncGetAttributes(&attributes, bounded));
  EXPECT(attributes.maxThreadsPerBlock == 128 && attributes.sharedSizeBytes == 256 &&
         attributes.maxDynamicSharedSizeBytes == 50000);
  OK(cudaFuncGetName(&name, bounded));
  EXPECT(!strcmp(name, "_Z7boundedPi"));
  OK(cudaFuncGetParamInfo((void *)append, 1, &offset, &size));
  EXPECT(offset == 8 && size == 4);
  OK(cudaGetFuncBySymbol(&function, (void *)bounded));
  OK(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 40000));
  OK(cuFuncSetCacheConfig(function, CU_FUNC_CACHE_PREFER_NONE));
  OK(cuFuncSetSharedMemConfig(function, CU_SHARED_MEM_CONFIG_DEFAULT_BANK_SIZE));
  OK(cuFuncGetAttribute(&number, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, function));
  EXPECT(number == 40000);
  OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, 64, 30000));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, bounded, 64, 30000));
  EXPECT(blocks == number && blocks >= 1);
  OK(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&number, function, 64, 0, 0));
  EXPECT(number > blocks);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, bounded, 64, 0, 0));
  EXPECT(number == blocks);
  OK(cuOccupancyMaxPotentialBlockSize(&grid, &block, function, nullptr, 0, 0));
  EXPECT(block <= 128 && block >= 32 && grid > 0);
  OK(cuOccupancyMaxPotentialBlockSizeWithFlags(&grid, &block, function, nullptr, 0, 32, 0));
  EXPECT(block == 32);
  OK(cuOccupancyAvailableDynamicSMemPerBlock(&size, function, 8, 64));
  OK(cudaOccupancyAvailableDynamicSMemPerBlock(&offset, bounded, 8, 64));
  EXPECT(size == offset && size > 1000);

  void *arguments[] = {&value, &digit};
  const cudaLaunchConfig_t launch = {1, 1};
  const CUlaunchConfig driver_launch = {1, 1, 1, 1, 1, 1};
  OK(cudaLaunchKernel((void *)append, 1, 1, arguments, 0, nullptr));
  digit++;
  OK(cudaLaunchKernelExC(&launch, (void *)append, arguments));
  digit++;
  OK(cudaLaunchCooperativeKernel((void *)append, 1, 1, arguments, 0, nullptr));
  digit++;
  OK(cudaGetKernel(&kernel, append));
  OK(cuKernelGetFunction(&function, kernel));
  OK(cuLaunchKernelEx(&driver_launch, (CUfunction)kernel, arguments, nullptr));
  digit++;
  OK(cuLaunchCooperativeKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments));
  OK(cuFuncSetBlockShape(function, 1, 1, 1));
  OK(cuFuncSetSharedSize(function, 0));
  OK(cuParamSetv(function, 0, &value, 8));
  OK(cuParamSeti(function, 8, 6));
  OK(cuParamSetSize(function, 12));
  OK(cuLaunch(function));
  OK(cuParamSetf(function, 8, 0.f));
  OK(cuLaunchGrid(function, 1, 1));
  OK(cuLaunchGridAsync(function, 1, 1, nullptr));
  EXPECT(fetch(value, 1)[0] == 12345600);
}

// What one launch of `push` makes of 1.
int pushed(CUfunction function) {
  int *value = upload({1}), extra = 0;
  void *arguments[] = {&value, &extra};
  OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  return fetch(value, 1)[0];
}

int pushed(CUmodule module) {
  CUfunction function;
  OK(cuModuleGetFunction(&function, module, "push"));
  const int result = pushed(function);
  OK(cuModuleUnload(module));
  return result;
}

void modules(const char *path) {
  CUmodule module, owner;
  CUfunction function;
  CUdeviceptr global;
  size_t size, offset;
  unsigned count;
  const char *name;
  CUfunctionLoadingState state;
  CUmoduleLoadingMode mode;
  OK(cuModuleGetLoadingMode(&mode));
  EXPECT(mode == CU_MODULE_LAZY_LOADING);
  OK(cuModuleLoadData(&module, PTX));
  OK(cuModuleGetFunctionCount(&count, module));
  EXPECT(count == 1);
  OK(cuModuleEnumerateFunctions(&function, 1, module));
  OK(cuFuncLoad(function));
  OK(cuFuncIsLoaded(&state, function));
  EXPECT(state == CU_FUNCTION_LOADING_STATE_LOADED);
  OK(cuFuncGetModule(&owner, function));
  EXPECT(owner == module);
  OK(cuFuncGetName(&name, function));
  EXPECT(!strcmp(name, "push"));
  OK(cuFuncGetParamInfo(function, 1, &offset, &size));
  EXPECT(offset == 8 && size == 4);
  OK(cuModuleGetGlobal(&global, &size, module, "digit"));
  OK(cuMemsetD32(global, 3, size / 4));
  EXPECT(pushed(module) == 13);
  OK(cuModuleLoad(&module, path));
  EXPECT(pushed(module) == 17);
  char log[400] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)sizeof log};
  FAILS(cuModuleLoadDataEx(&module, (std::string(PTX) + ".entry bad() { nonsense; }").c_str(), 2, options,
                           values),
        CUDA_ERROR_INVALID_PTX);
  EXPECT(strstr(log, "nonsense"));
  CUlinkState link;
  void *linked;
  char other[] = ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry other() { ret; }";
  OK(cuLinkCreate(0, nullptr, nullptr, &link));
  OK(cuLinkAddFile(link, CU_JIT_INPUT_PTX, path, 0, nullptr, nullptr));
  OK(cuLinkAddData(link, CU_JIT_INPUT_PTX, other, sizeof other, "other", 0, nullptr, nullptr));
  OK(cuLinkComplete(link, &linked, &size));
  OK(cuModuleLoadData(&module, linked));
  OK(cuLinkDestroy(link));
  OK(cuModuleGetFunction(&function, module, "other"));
  EXPECT(pushed(module) == 17);
}

void libraries(const char *path) {
  CUlibrary library, owner;
  CUkernel kernel, listed;
  CUmodule module;
  CUfunction function;
  CUdeviceptr global;
  void *pointer;
  size_t size, offset;
  unsigned count;
  const char *name;
  int number;
  for (int way = 0; way < 2; way++) {
    OK(way ? cuLibraryLoadData(&library, PTX, nullptr, nullptr, 0, nullptr, nullptr, 0)
           : cuLibraryLoadFromFile(&library, path, nullptr, nullptr, 0, nullptr, nullptr, 0));
    OK(cuLibraryGetKernel(&kernel, library, "push"));
    OK(cuLibraryGetKernelCount(&count, library));
    OK(cuLibraryEnumerateKernels(&listed, 1, library));
    EXPECT(count == 1 && listed == kernel);
    OK(cuKernelGetLibrary(&owner, kernel));
    OK(cuKernelGetName(&name, kernel));
    OK(cuKernelGetParamInfo(kernel, 0, &offset, &size));
    EXPECT(owner == library && !strcmp(name, "push") && size == 8);
    OK(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1000, kernel, 0));
    OK(cuKernelSetCacheConfig(kernel, CU_FUNC_CACHE_PREFER_L1, 0));
    OK(cuKernelGetAttribute(&number, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel, 0));
    EXPECT(number == 1000);
    OK(cuLibraryGetManaged(&global, &size, library, "shared_with_host"));
    EXPECT(*(int *)global == 4);
    OK(cuLibraryGetGlobal(&global, &size, library, "digit"));
    OK(cuMemsetD32(global, 2, 1));
    OK(cuLibraryGetModule(&module, library));
    OK(cuModuleGetFunction(&function, module, "push"));
    EXPECT(pushed(function) == 12);
    OK(cuLibraryUnload(library));

    OK(way ? cudaLibraryLoadData(&library, PTX, nullptr, nullptr, 0, nullptr, nullptr, 0)
           : cudaLibraryLoadFromFile(&library, path, nullptr, nullptr, 0, nullptr, nullptr, 0));
    OK(cudaLibraryGetKernel(&kernel, library, "push"));
    OK(cudaLibraryGetKernelCount(&count, library));
    OK(cudaLibraryEnumerateKernels(&listed, 1, library));
    EXPECT(count == 1 && listed == kernel);
    OK(cudaKernelSetAttributeForDevice(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 2000, 0));
    OK(cuKernelGetAttribute(&number, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel, 0));
    EXPECT(number == 2000);
    OK(cudaLibraryGetManaged(&pointer, &size, library, "shared_with_host"));
    EXPECT(*(int *)pointer == 4);
    OK(cudaLibraryGetGlobal(&pointer, &size, library, "digit"));
    OK(cudaMemset(pointer, 5, 1));
    EXPECT(pushed((CUfunction)kernel) == 15);
    OK(cudaLibraryUnload(library));
  }
}

int main() {
  const std::string path = saved("\n");
  streams();
  kernels();
  modules(path.c_str());
  libraries(path.c_str());
  remove(path.c_str());
  puts("done");
}
