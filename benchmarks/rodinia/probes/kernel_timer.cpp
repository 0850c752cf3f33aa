// Records when each kernel starts and ends on an NVIDIA GPU, through CUPTI.
//
// The driver loads this library from $CUDA_INJECTION64_PATH, so it sees every runtime alike. It appends
// lines of "kernel START END NAME", in nanoseconds, or "error TEXT" to $BENCHMARK_KERNELS_FILE.

#include <cupti.h>
#include <stdio.h>
#include <stdlib.h>

namespace {

constexpr size_t kBufferBytes = 4 << 20;

FILE *output = nullptr;

bool succeeded(CUptiResult result) {
  if (result == CUPTI_SUCCESS) return true;
  const char *text = "an unknown CUPTI error";
  cuptiGetResultString(result, &text);
  fprintf(output, "error %s\n", text);
  return false;
}

void CUPTIAPI provide_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
  *buffer = static_cast<uint8_t *>(malloc(kBufferBytes));
  *size = *buffer ? kBufferBytes : 0;
  *most_records = 0;
}

void CUPTIAPI read_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t, size_t filled) {
  CUpti_Activity *record = nullptr;
  while (cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS) {
    if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) continue;
    const auto *kernel = reinterpret_cast<const CUpti_ActivityKernel10 *>(record);
    fprintf(output, "kernel %llu %llu %s\n", (unsigned long long)kernel->start,
            (unsigned long long)kernel->end, kernel->name ? kernel->name : "unnamed");
  }
  size_t dropped = 0;
  cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
  if (dropped) fprintf(output, "error CUPTI dropped %zu records\n", dropped);
  fflush(output);
  free(buffer);
}

void flush_records() { succeeded(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED)); }

}  // namespace

extern "C" int InitializeInjection() {
  const char *path = getenv("BENCHMARK_KERNELS_FILE");
  if (output || !path || !(output = fopen(path, "a"))) return 1;
  if (succeeded(cuptiActivityRegisterCallbacks(provide_buffer, read_buffer)) &&
      succeeded(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL))) {
    atexit(flush_records);
  }
  return 1;
}
