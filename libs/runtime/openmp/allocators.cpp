// The `allocate` clause, and `depobj`. It needs GCC 11's runtime, so only programs that use it link this
// file.
#include "gomp.h"

extern "C" {
void *GOMP_alloc(size_t alignment, size_t size, uintptr_t allocator);
void GOMP_free(void *memory, uintptr_t allocator);

ENTRY void *__kmpc_aligned_alloc(int, size_t alignment, size_t size, uintptr_t allocator) {
  return GOMP_alloc(alignment, size, allocator);
}

// Clang does not say what the variable needs, but that divides its size.
ENTRY void *__kmpc_alloc(int, size_t size, uintptr_t allocator) {
  constexpr size_t page = 4096;
  return GOMP_alloc((size | page) & -(size | page), size, allocator);
}

ENTRY void __kmpc_free(int, void *memory, uintptr_t allocator) { GOMP_free(memory, allocator); }
}
