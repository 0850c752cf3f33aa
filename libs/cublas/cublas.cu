// The entry points of cuBLAS.
#include <optional>

#include "cublas/products.h"
#include "cublas/rocm.h"

namespace scalepy::cuda_x {
namespace {

void *vendor() {
  static void *const library = open_vendor("cublas", {"13", "12"});
  return library;
}

// hipBLAS has cuBLAS's functions, with the same parameters, under names without _v2.
template <class... Arguments>
void run_on_rocm(std::string_view symbol, Handle handle, Arguments... arguments) {
  static const RocmLibrary hipblas("hipblas", {3, 2}, hipblas_statuses);
  cublasContext &ours = context(handle);
  void *const queue = hipblas.stream_of(ours.stream);
  if (!ours.rocm) ours.rocm = hipblas.make("hipblasCreate", "hipblasDestroy");
  hipblas("hipblasSetStream", ours.rocm.get(), queue);
  hipblas("hipblasSetPointerMode", ours.rocm.get(), for_rocm(ours.pointer_mode));
  hipblas("hipblasSetAtomicsMode", ours.rocm.get(), for_rocm(ours.atomics_mode));
  const std::string name = "hip" + std::string(symbol.substr(2, symbol.find('_') - 2));
  // In ROCm 6 the plain name has older types, and _v2 has those that ROCm 7 gives the plain name.
  hipblas(hipblas.has(name + "_v2") ? name + "_v2" : name, ours.rocm.get(), for_rocm(arguments)...);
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

#define ROUTINE(symbol, arity, ...)                                                        \
  SCALEPY_ENTRY(symbol, arity, [](auto... arguments) {                                     \
    if (!accepted([&] { run_on_rocm(#symbol, arguments...); })) __VA_ARGS__(arguments...); \
  })

ROUTINE(cublasGemmEx, 19, gemm_ex)
ROUTINE(cublasGemmBatchedEx, 20, gemm_listed_ex)
ROUTINE(cublasGemmStridedBatchedEx, 23, gemm_strided_ex)
ROUTINE(cublasSgemmEx, 17, gemm_ex)
ROUTINE(cublasHgemm, 14, gemm)

#define EVERY(X, T, R, Norm, Index)                           \
  ROUTINE(cublas##X##axpy_v2, 7, axpy)                        \
  ROUTINE(cublas##X##scal_v2, 5, scal)                        \
  ROUTINE(cublas##X##copy_v2, 6, copy)                        \
  ROUTINE(cublas##X##swap_v2, 6, exchange)                    \
  ROUTINE(cublas##X##rot_v2, 8, rot)                          \
  ROUTINE(cublas##X##gemv_v2, 12, gemv)                       \
  ROUTINE(cublas##X##symv_v2, 11, symv<Structure::symmetric>) \
  ROUTINE(cublas##X##syr_v2, 8, syr<Structure::symmetric>)    \
  ROUTINE(cublas##X##trmv_v2, 9, trmv)                        \
  ROUTINE(cublas##X##trsv_v2, 9, trsv)                        \
  ROUTINE(cublas##X##symm_v2, 13, symm<Structure::symmetric>) \
  ROUTINE(cublas##X##syrk_v2, 11, syrk<Structure::symmetric>) \
  ROUTINE(cublas##X##trmm_v2, 14, trmm)                       \
  ROUTINE(cublas##X##trsm_v2, 12, trsm)                       \
  ROUTINE(cublas##X##gemm_v2, 14, gemm)                       \
  ROUTINE(cublas##X##trsmBatched, 13, trsm_listed)            \
  ROUTINE(cublas##X##geam, 13, geam)                          \
  ROUTINE(cublas##X##dgmm, 10, dgmm)                          \
  ROUTINE(cublas##X##rotg_v2, 5, unsupported)                 \
  ROUTINE(cublas##X##gbmv_v2, 14, unsupported)                \
  ROUTINE(cublas##X##tbmv_v2, 10, unsupported)                \
  ROUTINE(cublas##X##tbsv_v2, 10, unsupported)                \
  ROUTINE(cublas##X##tpmv_v2, 8, unsupported)                 \
  ROUTINE(cublas##X##tpsv_v2, 8, unsupported)                 \
  ROUTINE(cublas##X##syr2_v2, 10, unsupported)                \
  ROUTINE(cublas##X##syr2k_v2, 13, unsupported)               \
  ROUTINE(cublas##X##syrkx, 13, unsupported)                  \
  ROUTINE(cublas##X##getrfBatched, 7, unsupported)            \
  ROUTINE(cublas##X##getriBatched, 9, unsupported)            \
  ROUTINE(cublas##X##getrsBatched, 11, unsupported)           \
  ROUTINE(cublas##Norm##nrm2_v2, 5, nrm2)                     \
  ROUTINE(cublas##Norm##asum_v2, 5, asum)                     \
  ROUTINE(cublas##Index##amax_v2, 5, extreme<1>)              \
  ROUTINE(cublas##Index##amin_v2, 5, extreme<-1>)

#define BATCHED(X, T)                              \
  ROUTINE(cublas##X##gemmBatched, 15, gemm_listed) \
  ROUTINE(cublas##X##gemmStridedBatched, 18, gemm_strided)

#define REAL(X, T)                             \
  ROUTINE(cublas##X##dot_v2, 7, dot<false>)    \
  ROUTINE(cublas##X##ger_v2, 10, ger<false>)   \
  ROUTINE(cublas##X##rotm_v2, 7, unsupported)  \
  ROUTINE(cublas##X##sbmv_v2, 12, unsupported) \
  ROUTINE(cublas##X##spmv_v2, 10, unsupported) \
  ROUTINE(cublas##X##rotmg_v2, 6, unsupported) \
  ROUTINE(cublas##X##spr2_v2, 9, unsupported)  \
  ROUTINE(cublas##X##spr_v2, 7, unsupported)

#define COMPLEX(X, T, R, Mixed)                               \
  ROUTINE(cublas##X##dotu_v2, 7, dot<false>)                  \
  ROUTINE(cublas##X##dotc_v2, 7, dot<true>)                   \
  ROUTINE(cublas##X##geru_v2, 10, ger<false>)                 \
  ROUTINE(cublas##X##gerc_v2, 10, ger<true>)                  \
  ROUTINE(cublas##X##hemv_v2, 11, symv<Structure::hermitian>) \
  ROUTINE(cublas##X##her_v2, 8, syr<Structure::hermitian>)    \
  ROUTINE(cublas##X##hemm_v2, 13, symm<Structure::hermitian>) \
  ROUTINE(cublas##X##herk_v2, 11, syrk<Structure::hermitian>) \
  ROUTINE(cublas##X##hbmv_v2, 12, unsupported)                \
  ROUTINE(cublas##X##hpmv_v2, 10, unsupported)                \
  ROUTINE(cublas##X##her2_v2, 10, unsupported)                \
  ROUTINE(cublas##X##hpr_v2, 7, unsupported)                  \
  ROUTINE(cublas##X##hpr2_v2, 9, unsupported)                 \
  ROUTINE(cublas##X##herkx, 13, unsupported)                  \
  ROUTINE(cublas##Mixed##rot_v2, 8, unsupported)              \
  ROUTINE(cublas##X##her2k_v2, 13, unsupported)               \
  ROUTINE(cublas##Mixed##scal_v2, 5, scal)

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
