// The entry points of cuBLAS.
#include <optional>

#include "cublas/products.h"

namespace scalepy::cuda_x {
namespace {

void *vendor() {
  static void *const library = open_vendor("cublas", {"13", "12"});
  return library;
}

void create(Handle *handle) {
  require(cudaFree(nullptr) == cudaSuccess, Problem::bad_handle);
  given(handle) = new cublasContext;
}

void destroy(Handle handle) { delete &context(handle); }
void get_version(Handle, int *version) { given(version) = CUBLAS_VERSION; }

void get_property(libraryPropertyType type, int *value) {
  require(unsigned(type) <= PATCH_LEVEL);
  given(value) = type == MAJOR_VERSION   ? CUBLAS_VER_MAJOR
                 : type == MINOR_VERSION ? CUBLAS_VER_MINOR
                                         : CUBLAS_VER_PATCH;
}

template <auto Field, class T> void set(Handle handle, T value) { context(handle).*Field = value; }
template <auto Field, class T> void get(Handle handle, T *value) { given(value) = context(handle).*Field; }

// A library may use the workspace, and ours has no need to.
void offer_workspace(Handle handle, void *, size_t) { context(handle); }

void move_matrix(int rows, int columns, int element_bytes, const void *source, int source_leading,
                 void *target, int target_leading, std::optional<cudaStream_t> stream = {}) {
  require(rows >= 0 && columns >= 0 && element_bytes > 0 && source_leading > 0 && target_leading > 0);
  const size_t size = element_bytes;
  check(cudaMemcpy2DAsync(target, size * target_leading, source, size * source_leading, size * rows, columns,
                          cudaMemcpyDefault, stream.value_or(nullptr)));
  if (!stream) check(cudaStreamSynchronize(nullptr));
}

void move_vector(int length, int element_bytes, const void *source, int source_step, void *target,
                 int target_step, std::optional<cudaStream_t> stream = {}) {
  move_matrix(1, length, element_bytes, source, source_step, target, target_step, stream);
}

struct StatusText {
  cublasStatus_t status;
  const char *name, *description;
};

#define STATUS(name, description) {CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, description}
constexpr StatusText status_texts[] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "the handle is not valid"),
    STATUS(ALLOC_FAILED, "out of memory"),
    STATUS(INVALID_VALUE, "an argument is not valid"),
    STATUS(ARCH_MISMATCH, "the GPU lacks a feature"),
    STATUS(MAPPING_ERROR, "GPU memory could not be reached"),
    STATUS(EXECUTION_FAILED, "a kernel failed"),
    STATUS(INTERNAL_ERROR, "internal error"),
    STATUS(NOT_SUPPORTED, "not supported"),
    STATUS(LICENSE_ERROR, "a licence is missing"),
};

StatusText text_of(cublasStatus_t status) {
  for (const StatusText &text : status_texts) {
    if (text.status == status) return text;
  }
  return {status, "<unknown>", "<unknown>"};
}

}  // namespace
}  // namespace scalepy::cuda_x

using namespace scalepy::cuda_x;

extern "C" const char *cublasGetStatusName(cublasStatus_t status) { return text_of(status).name; }
extern "C" const char *cublasGetStatusString(cublasStatus_t status) { return text_of(status).description; }

SCALEPY_ENTRY(cublasCreate_v2, 1, create)
SCALEPY_ENTRY(cublasDestroy_v2, 1, destroy)
SCALEPY_ENTRY(cublasGetVersion_v2, 2, get_version)
SCALEPY_ENTRY(cublasGetProperty, 2, get_property)
SCALEPY_ENTRY(cublasSetStream_v2, 2, set<&cublasContext::stream>)
SCALEPY_ENTRY(cublasGetStream_v2, 2, get<&cublasContext::stream>)
SCALEPY_ENTRY(cublasSetPointerMode_v2, 2, set<&cublasContext::pointer_mode>)
SCALEPY_ENTRY(cublasGetPointerMode_v2, 2, get<&cublasContext::pointer_mode>)
SCALEPY_ENTRY(cublasSetMathMode, 2, set<&cublasContext::math_mode>)
SCALEPY_ENTRY(cublasGetMathMode, 2, get<&cublasContext::math_mode>)
SCALEPY_ENTRY(cublasSetAtomicsMode, 2, set<&cublasContext::atomics_mode>)
SCALEPY_ENTRY(cublasGetAtomicsMode, 2, get<&cublasContext::atomics_mode>)
SCALEPY_ENTRY(cublasSetWorkspace_v2, 3, offer_workspace)
SCALEPY_ENTRY(cublasSetVector, 6, move_vector)
SCALEPY_ENTRY(cublasSetVectorAsync, 7, move_vector)
SCALEPY_ENTRY(cublasSetMatrix, 7, move_matrix)
SCALEPY_ENTRY(cublasSetMatrixAsync, 8, move_matrix)
SCALEPY_ENTRY(cublasGetVector, 6, move_vector)
SCALEPY_ENTRY(cublasGetVectorAsync, 7, move_vector)
SCALEPY_ENTRY(cublasGetMatrix, 7, move_matrix)
SCALEPY_ENTRY(cublasGetMatrixAsync, 8, move_matrix)
SCALEPY_ENTRY(cublasGemmEx, 19, gemm_ex)
SCALEPY_ENTRY(cublasGemmBatchedEx, 20, gemm_listed_ex)
SCALEPY_ENTRY(cublasGemmStridedBatchedEx, 23, gemm_strided_ex)
SCALEPY_ENTRY(cublasSgemmEx, 17, gemm_ex)
SCALEPY_ENTRY(cublasHgemm, 14, gemm)

#define EVERY(X, T, R, Norm, Index)                                 \
  SCALEPY_ENTRY(cublas##X##axpy_v2, 7, axpy)                        \
  SCALEPY_ENTRY(cublas##X##scal_v2, 5, scal)                        \
  SCALEPY_ENTRY(cublas##X##copy_v2, 6, copy)                        \
  SCALEPY_ENTRY(cublas##X##swap_v2, 6, exchange)                    \
  SCALEPY_ENTRY(cublas##X##rot_v2, 8, rot)                          \
  SCALEPY_ENTRY(cublas##X##gemv_v2, 12, gemv)                       \
  SCALEPY_ENTRY(cublas##X##symv_v2, 11, symv<Structure::symmetric>) \
  SCALEPY_ENTRY(cublas##X##syr_v2, 8, syr<Structure::symmetric>)    \
  SCALEPY_ENTRY(cublas##X##trmv_v2, 9, trmv)                        \
  SCALEPY_ENTRY(cublas##X##trsv_v2, 9, trsv)                        \
  SCALEPY_ENTRY(cublas##X##symm_v2, 13, symm<Structure::symmetric>) \
  SCALEPY_ENTRY(cublas##X##syrk_v2, 11, syrk<Structure::symmetric>) \
  SCALEPY_ENTRY(cublas##X##trmm_v2, 14, trmm)                       \
  SCALEPY_ENTRY(cublas##X##trsm_v2, 12, trsm)                       \
  SCALEPY_ENTRY(cublas##X##gemm_v2, 14, gemm)                       \
  SCALEPY_ENTRY(cublas##X##trsmBatched, 13, trsm_listed)            \
  SCALEPY_ENTRY(cublas##X##geam, 13, geam)                          \
  SCALEPY_ENTRY(cublas##X##dgmm, 10, dgmm)                          \
  SCALEPY_ENTRY(cublas##X##rotg_v2, 5, unsupported)                 \
  SCALEPY_ENTRY(cublas##X##gbmv_v2, 14, unsupported)                \
  SCALEPY_ENTRY(cublas##X##tbmv_v2, 10, unsupported)                \
  SCALEPY_ENTRY(cublas##X##tbsv_v2, 10, unsupported)                \
  SCALEPY_ENTRY(cublas##X##tpmv_v2, 8, unsupported)                 \
  SCALEPY_ENTRY(cublas##X##tpsv_v2, 8, unsupported)                 \
  SCALEPY_ENTRY(cublas##X##syr2_v2, 10, unsupported)                \
  SCALEPY_ENTRY(cublas##X##syr2k_v2, 13, unsupported)               \
  SCALEPY_ENTRY(cublas##X##getrfBatched, 7, unsupported)            \
  SCALEPY_ENTRY(cublas##X##getriBatched, 9, unsupported)            \
  SCALEPY_ENTRY(cublas##X##getrsBatched, 11, unsupported)           \
  SCALEPY_ENTRY(cublas##Norm##nrm2_v2, 5, nrm2)                     \
  SCALEPY_ENTRY(cublas##Norm##asum_v2, 5, asum)                     \
  SCALEPY_ENTRY(cublas##Index##amax_v2, 5, extreme<1>)              \
  SCALEPY_ENTRY(cublas##Index##amin_v2, 5, extreme<-1>)

#define BATCHED(X, T)                                    \
  SCALEPY_ENTRY(cublas##X##gemmBatched, 15, gemm_listed) \
  SCALEPY_ENTRY(cublas##X##gemmStridedBatched, 18, gemm_strided)

#define REAL(X, T)                                   \
  SCALEPY_ENTRY(cublas##X##dot_v2, 7, dot<false>)    \
  SCALEPY_ENTRY(cublas##X##ger_v2, 10, ger<false>)   \
  SCALEPY_ENTRY(cublas##X##rotm_v2, 7, unsupported)  \
  SCALEPY_ENTRY(cublas##X##sbmv_v2, 12, unsupported) \
  SCALEPY_ENTRY(cublas##X##spmv_v2, 10, unsupported) \
  SCALEPY_ENTRY(cublas##X##spr_v2, 7, unsupported)

#define COMPLEX(X, T, R, Mixed)                                     \
  SCALEPY_ENTRY(cublas##X##dotu_v2, 7, dot<false>)                  \
  SCALEPY_ENTRY(cublas##X##dotc_v2, 7, dot<true>)                   \
  SCALEPY_ENTRY(cublas##X##geru_v2, 10, ger<false>)                 \
  SCALEPY_ENTRY(cublas##X##gerc_v2, 10, ger<true>)                  \
  SCALEPY_ENTRY(cublas##X##hemv_v2, 11, symv<Structure::hermitian>) \
  SCALEPY_ENTRY(cublas##X##her_v2, 8, syr<Structure::hermitian>)    \
  SCALEPY_ENTRY(cublas##X##hemm_v2, 13, symm<Structure::hermitian>) \
  SCALEPY_ENTRY(cublas##X##herk_v2, 11, syrk<Structure::hermitian>) \
  SCALEPY_ENTRY(cublas##X##her2k_v2, 13, unsupported)               \
  SCALEPY_ENTRY(cublas##Mixed##scal_v2, 5, scal)

EVERY(S, float, float, S, Is)
EVERY(D, double, double, D, Id)
EVERY(C, cuComplex, float, Sc, Ic)
EVERY(Z, cuDoubleComplex, double, Dz, Iz)
BATCHED(S, float)
BATCHED(D, double)
BATCHED(C, cuComplex)
BATCHED(Z, cuDoubleComplex)
REAL(S, float)
REAL(D, double)
COMPLEX(C, cuComplex, float, Cs)
COMPLEX(Z, cuDoubleComplex, double, Zd)
BATCHED(H, __half)
