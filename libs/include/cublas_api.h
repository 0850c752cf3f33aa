/* cuBLAS, under the names that its library exports. Include cublas_v2.h. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include "cuComplex.h"
#include "driver_types.h"
#include "library_types.h"
#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#endif

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 1
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;

typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16,
} cublasStatus_t;

typedef enum {
  CUBLAS_OP_N = 0,
  CUBLAS_OP_T = 1,
  CUBLAS_OP_C = 2,
  CUBLAS_OP_HERMITAN = 2,
  CUBLAS_OP_CONJG = 3,
} cublasOperation_t;

typedef enum {
  CUBLAS_FILL_MODE_LOWER = 0,
  CUBLAS_FILL_MODE_UPPER = 1,
  CUBLAS_FILL_MODE_FULL = 2,
} cublasFillMode_t;

typedef enum {
  CUBLAS_DIAG_NON_UNIT = 0,
  CUBLAS_DIAG_UNIT = 1,
} cublasDiagType_t;

typedef enum {
  CUBLAS_SIDE_LEFT = 0,
  CUBLAS_SIDE_RIGHT = 1,
} cublasSideMode_t;

typedef enum {
  CUBLAS_POINTER_MODE_HOST = 0,
  CUBLAS_POINTER_MODE_DEVICE = 1,
} cublasPointerMode_t;

typedef enum {
  CUBLAS_ATOMICS_NOT_ALLOWED = 0,
  CUBLAS_ATOMICS_ALLOWED = 1,
} cublasAtomicsMode_t;

typedef enum {
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_ALGO0 = 0,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_ALGO0_TENSOR_OP = 100,
} cublasGemmAlgo_t;

typedef enum {
  CUBLAS_DEFAULT_MATH = 0,
  CUBLAS_TENSOR_OP_MATH = 1,
  CUBLAS_PEDANTIC_MATH = 2,
  CUBLAS_TF32_TENSOR_OP_MATH = 3,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16,
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC = 65,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC = 69,
  CUBLAS_COMPUTE_64F = 70,
  CUBLAS_COMPUTE_64F_PEDANTIC = 71,
  CUBLAS_COMPUTE_32I = 72,
  CUBLAS_COMPUTE_32I_PEDANTIC = 73,
  CUBLAS_COMPUTE_32F_FAST_16F = 74,
  CUBLAS_COMPUTE_32F_FAST_16BF = 75,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
} cublasComputeType_t;

__SCALEPY_BEGIN_C

const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasCreate_v2(cublasHandle_t *handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version);
cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value);
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t *stream);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t *mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode);
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t bytes);
cublasStatus_t cublasSetVector(int n, int element_bytes, const void *x, int incx, void *y, int incy);
cublasStatus_t cublasSetVectorAsync(int n, int element_bytes, const void *x, int incx, void *y, int incy,
                                    cudaStream_t stream);
cublasStatus_t cublasSetMatrix(int rows, int columns, int element_bytes, const void *a, int lda, void *b,
                               int ldb);
cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int element_bytes, const void *a, int lda, void *b,
                                    int ldb, cudaStream_t stream);
cublasStatus_t cublasGetVector(int n, int element_bytes, const void *x, int incx, void *y, int incy);
cublasStatus_t cublasGetVectorAsync(int n, int element_bytes, const void *x, int incx, void *y, int incy,
                                    cudaStream_t stream);
cublasStatus_t cublasGetMatrix(int rows, int columns, int element_bytes, const void *a, int lda, void *b,
                               int ldb);
cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int element_bytes, const void *a, int lda, void *b,
                                    int ldb, cudaStream_t stream);
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                            int n, int k, const void *alpha, const void *a, cudaDataType a_type, int lda,
                            const void *b, cudaDataType b_type, int ldb, const void *beta, void *c,
                            cudaDataType c_type, int ldc, cublasComputeType_t compute,
                            cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                   int m, int n, int k, const void *alpha, const void *const a[],
                                   cudaDataType a_type, int lda, const void *const b[], cudaDataType b_type,
                                   int ldb, const void *beta, void *const c[], cudaDataType c_type, int ldc,
                                   int batches, cublasComputeType_t compute, cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k, const void *alpha,
                                          const void *a, cudaDataType a_type, int lda, long long a_step,
                                          const void *b, cudaDataType b_type, int ldb, long long b_step,
                                          const void *beta, void *c, cudaDataType c_type, int ldc,
                                          long long c_step, int batches, cublasComputeType_t compute,
                                          cublasGemmAlgo_t algorithm);
cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                             int n, int k, const float *alpha, const void *a, cudaDataType a_type, int lda,
                             const void *b, cudaDataType b_type, int ldb, const float *beta, void *c,
                             cudaDataType c_type, int ldc);

/* X is the letter of the type T, and R is the type of its real part. */
#define __SCALEPY_BLAS_EVERY(X, T, R, Norm, Index)                                                           \
  cublasStatus_t cublas##X##axpy_v2(cublasHandle_t handle, int n, const T *alpha, const T *x, int incx,      \
                                    T *y, int incy);                                                         \
  cublasStatus_t cublas##X##scal_v2(cublasHandle_t handle, int n, const T *alpha, T *x, int incx);           \
  cublasStatus_t cublas##X##copy_v2(cublasHandle_t handle, int n, const T *x, int incx, T *y, int incy);     \
  cublasStatus_t cublas##X##swap_v2(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy);           \
  cublasStatus_t cublas##X##rot_v2(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy, const R *c, \
                                   const T *s);                                                              \
  cublasStatus_t cublas##X##gemv_v2(cublasHandle_t handle, cublasOperation_t operation, int m, int n,        \
                                    const T *alpha, const T *a, int lda, const T *x, int incx,               \
                                    const T *beta, T *y, int incy);                                          \
  cublasStatus_t cublas##X##symv_v2(cublasHandle_t handle, cublasFillMode_t fill, int n, const T *alpha,     \
                                    const T *a, int lda, const T *x, int incx, const T *beta, T *y,          \
                                    int incy);                                                               \
  cublasStatus_t cublas##X##syr_v2(cublasHandle_t handle, cublasFillMode_t fill, int n, const T *alpha,      \
                                   const T *x, int incx, T *a, int lda);                                     \
  cublasStatus_t cublas##X##trmv_v2(cublasHandle_t handle, cublasFillMode_t fill,                            \
                                    cublasOperation_t operation, cublasDiagType_t diagonal, int n,           \
                                    const T *a, int lda, T *x, int incx);                                    \
  cublasStatus_t cublas##X##trsv_v2(cublasHandle_t handle, cublasFillMode_t fill,                            \
                                    cublasOperation_t operation, cublasDiagType_t diagonal, int n,           \
                                    const T *a, int lda, T *x, int incx);                                    \
  cublasStatus_t cublas##X##symm_v2(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,     \
                                    int m, int n, const T *alpha, const T *a, int lda, const T *b, int ldb,  \
                                    const T *beta, T *c, int ldc);                                           \
  cublasStatus_t cublas##X##syrk_v2(cublasHandle_t handle, cublasFillMode_t fill,                            \
                                    cublasOperation_t operation, int n, int k, const T *alpha, const T *a,   \
                                    int lda, const T *beta, T *c, int ldc);                                  \
  cublasStatus_t cublas##X##trmm_v2(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,     \
                                    cublasOperation_t operation, cublasDiagType_t diagonal, int m, int n,    \
                                    const T *alpha, const T *a, int lda, const T *b, int ldb, T *c,          \
                                    int ldc);                                                                \
  cublasStatus_t cublas##X##trsm_v2(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,     \
                                    cublasOperation_t operation, cublasDiagType_t diagonal, int m, int n,    \
                                    const T *alpha, const T *a, int lda, T *b, int ldb);                     \
  cublasStatus_t cublas##X##gemm_v2(cublasHandle_t handle, cublasOperation_t transa,                         \
                                    cublasOperation_t transb, int m, int n, int k, const T *alpha,           \
                                    const T *a, int lda, const T *b, int ldb, const T *beta, T *c, int ldc); \
  cublasStatus_t cublas##X##trsmBatched(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, \
                                        cublasOperation_t operation, cublasDiagType_t diagonal, int m,       \
                                        int n, const T *alpha, const T *const a[], int lda, T *const b[],    \
                                        int ldb, int batches);                                               \
  cublasStatus_t cublas##X##geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,  \
                                 int m, int n, const T *alpha, const T *a, int lda, const T *beta,           \
                                 const T *b, int ldb, T *c, int ldc);                                        \
  cublasStatus_t cublas##X##dgmm(cublasHandle_t handle, cublasSideMode_t side, int m, int n, const T *a,     \
                                 int lda, const T *x, int incx, T *c, int ldc);                              \
  cublasStatus_t cublas##X##rotg_v2(cublasHandle_t handle, T *a, T *b, R *c, T *s);                          \
  cublasStatus_t cublas##X##gbmv_v2(cublasHandle_t handle, cublasOperation_t operation, int m, int n,        \
                                    int kl, int ku, const T *alpha, const T *a, int lda, const T *x,         \
                                    int incx, const T *beta, T *y, int incy);                                \
  cublasStatus_t cublas##X##tbmv_v2(cublasHandle_t handle, cublasFillMode_t fill,                            \
                                    cublasOperation_t operation, cublasDiagType_t diagonal, int n, int k,    \
                                    const T *a, int lda, T *x, int incx);                                    \
  cublasStatus_t cublas##X##tbsv_v2(cublasHandle_t handle, cublasFillMode_t fill,                            \
                                    cublasOperation_t operation, cublasDiagType_t diagonal, int n, int k,    \
                                    const T *a, int lda, T *x, int incx);                                    \
  cublasStatus_t cublas##X##tpmv_v2(cublasHandle_t handle, cublasFillMode_t fill,                            \
                                    cublasOperation_t operation, cublasDiagType_t diagonal, int n,           \
                                    const T *packed, T *x, int incx);                                        \
  cublasStatus_t cublas##X##tpsv_v2(cublasHandle_t handle, cublasFillMode_t fill,                            \
                                    cublasOperation_t operation, cublasDiagType_t diagonal, int n,           \
                                    const T *packed, T *x, int incx);                                        \
  cublasStatus_t cublas##X##syr2_v2(cublasHandle_t handle, cublasFillMode_t fill, int n, const T *alpha,     \
                                    const T *x, int incx, const T *y, int incy, T *a, int lda);              \
  cublasStatus_t cublas##X##syr2k_v2(cublasHandle_t handle, cublasFillMode_t fill,                           \
                                     cublasOperation_t operation, int n, int k, const T *alpha, const T *a,  \
                                     int lda, const T *b, int ldb, const T *beta, T *c, int ldc);            \
  cublasStatus_t cublas##X##syrkx(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t operation, \
                                  int n, int k, const T *alpha, const T *a, int lda, const T *b, int ldb,    \
                                  const T *beta, T *c, int ldc);                                             \
  cublasStatus_t cublas##X##getrfBatched(cublasHandle_t handle, int n, T *const a[], int lda, int *pivots,   \
                                         int *info, int batches);                                            \
  cublasStatus_t cublas##X##getriBatched(cublasHandle_t handle, int n, const T *const a[], int lda,          \
                                         const int *pivots, T *const c[], int ldc, int *info, int batches);  \
  cublasStatus_t cublas##X##getrsBatched(cublasHandle_t handle, cublasOperation_t operation, int n,          \
                                         int columns, const T *const a[], int lda, const int *pivots,        \
                                         T *const b[], int ldb, int *info, int batches);                     \
  cublasStatus_t cublas##Norm##nrm2_v2(cublasHandle_t handle, int n, const T *x, int incx, R *result);       \
  cublasStatus_t cublas##Norm##asum_v2(cublasHandle_t handle, int n, const T *x, int incx, R *result);       \
  cublasStatus_t cublas##Index##amax_v2(cublasHandle_t handle, int n, const T *x, int incx, int *result);    \
  cublasStatus_t cublas##Index##amin_v2(cublasHandle_t handle, int n, const T *x, int incx, int *result);

#define __SCALEPY_BLAS_BATCHED(X, T)                                                                   \
  cublasStatus_t cublas##X##gemmBatched(cublasHandle_t handle, cublasOperation_t transa,               \
                                        cublasOperation_t transb, int m, int n, int k, const T *alpha, \
                                        const T *const a[], int lda, const T *const b[], int ldb,      \
                                        const T *beta, T *const c[], int ldc, int batches);            \
  cublasStatus_t cublas##X##gemmStridedBatched(                                                        \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,  \
      const T *alpha, const T *a, int lda, long long a_step, const T *b, int ldb, long long b_step,    \
      const T *beta, T *c, int ldc, long long c_step, int batches);

#define __SCALEPY_BLAS_REAL(X, T)                                                                            \
  cublasStatus_t cublas##X##dot_v2(cublasHandle_t handle, int n, const T *x, int incx, const T *y, int incy, \
                                   T *result);                                                               \
  cublasStatus_t cublas##X##ger_v2(cublasHandle_t handle, int m, int n, const T *alpha, const T *x,          \
                                   int incx, const T *y, int incy, T *a, int lda);                           \
  cublasStatus_t cublas##X##rotm_v2(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy,            \
                                    const T *parameters);                                                    \
  cublasStatus_t cublas##X##sbmv_v2(cublasHandle_t handle, cublasFillMode_t fill, int n, int k,              \
                                    const T *alpha, const T *a, int lda, const T *x, int incx,               \
                                    const T *beta, T *y, int incy);                                          \
  cublasStatus_t cublas##X##spmv_v2(cublasHandle_t handle, cublasFillMode_t fill, int n, const T *alpha,     \
                                    const T *packed, const T *x, int incx, const T *beta, T *y, int incy);   \
  cublasStatus_t cublas##X##rotmg_v2(cublasHandle_t handle, T *d1, T *d2, T *x1, const T *y1,                \
                                     T *parameters);                                                         \
  cublasStatus_t cublas##X##spr2_v2(cublasHandle_t handle, cublasFillMode_t fill, int n, const T *alpha,     \
                                    const T *x, int incx, const T *y, int incy, T *packed);                  \
  cublasStatus_t cublas##X##spr_v2(cublasHandle_t handle, cublasFillMode_t fill, int n, const T *alpha,      \
                                   const T *x, int incx, T *packed);

#define __SCALEPY_BLAS_COMPLEX(X, T, R, Mixed)                                                               \
  cublasStatus_t cublas##X##dotu_v2(cublasHandle_t handle, int n, const T *x, int incx, const T *y,          \
                                    int incy, T *result);                                                    \
  cublasStatus_t cublas##X##dotc_v2(cublasHandle_t handle, int n, const T *x, int incx, const T *y,          \
                                    int incy, T *result);                                                    \
  cublasStatus_t cublas##X##geru_v2(cublasHandle_t handle, int m, int n, const T *alpha, const T *x,         \
                                    int incx, const T *y, int incy, T *a, int lda);                          \
  cublasStatus_t cublas##X##gerc_v2(cublasHandle_t handle, int m, int n, const T *alpha, const T *x,         \
                                    int incx, const T *y, int incy, T *a, int lda);                          \
  cublasStatus_t cublas##X##hemv_v2(cublasHandle_t handle, cublasFillMode_t fill, int n, const T *alpha,     \
                                    const T *a, int lda, const T *x, int incx, const T *beta, T *y,          \
                                    int incy);                                                               \
  cublasStatus_t cublas##X##her_v2(cublasHandle_t handle, cublasFillMode_t fill, int n, const R *alpha,      \
                                   const T *x, int incx, T *a, int lda);                                     \
  cublasStatus_t cublas##X##hemm_v2(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,     \
                                    int m, int n, const T *alpha, const T *a, int lda, const T *b, int ldb,  \
                                    const T *beta, T *c, int ldc);                                           \
  cublasStatus_t cublas##X##herk_v2(cublasHandle_t handle, cublasFillMode_t fill,                            \
                                    cublasOperation_t operation, int n, int k, const R *alpha, const T *a,   \
                                    int lda, const R *beta, T *c, int ldc);                                  \
  cublasStatus_t cublas##X##hbmv_v2(cublasHandle_t handle, cublasFillMode_t fill, int n, int k,              \
                                    const T *alpha, const T *a, int lda, const T *x, int incx,               \
                                    const T *beta, T *y, int incy);                                          \
  cublasStatus_t cublas##X##hpmv_v2(cublasHandle_t handle, cublasFillMode_t fill, int n, const T *alpha,     \
                                    const T *packed, const T *x, int incx, const T *beta, T *y, int incy);   \
  cublasStatus_t cublas##X##her2_v2(cublasHandle_t handle, cublasFillMode_t fill, int n, const T *alpha,     \
                                    const T *x, int incx, const T *y, int incy, T *a, int lda);              \
  cublasStatus_t cublas##X##hpr_v2(cublasHandle_t handle, cublasFillMode_t fill, int n, const R *alpha,      \
                                   const T *x, int incx, T *packed);                                         \
  cublasStatus_t cublas##X##hpr2_v2(cublasHandle_t handle, cublasFillMode_t fill, int n, const T *alpha,     \
                                    const T *x, int incx, const T *y, int incy, T *packed);                  \
  cublasStatus_t cublas##X##herkx(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t operation, \
                                  int n, int k, const T *alpha, const T *a, int lda, const T *b, int ldb,    \
                                  const R *beta, T *c, int ldc);                                             \
  cublasStatus_t cublas##Mixed##rot_v2(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy,         \
                                       const R *c, const R *s);                                              \
  cublasStatus_t cublas##X##her2k_v2(cublasHandle_t handle, cublasFillMode_t fill,                           \
                                     cublasOperation_t operation, int n, int k, const T *alpha, const T *a,  \
                                     int lda, const T *b, int ldb, const R *beta, T *c, int ldc);            \
  cublasStatus_t cublas##Mixed##scal_v2(cublasHandle_t handle, int n, const R *alpha, T *x, int incx);

__SCALEPY_BLAS_EVERY(S, float, float, S, Is)
__SCALEPY_BLAS_EVERY(D, double, double, D, Id)
__SCALEPY_BLAS_EVERY(C, cuComplex, float, Sc, Ic)
__SCALEPY_BLAS_EVERY(Z, cuDoubleComplex, double, Dz, Iz)
__SCALEPY_BLAS_BATCHED(S, float)
__SCALEPY_BLAS_BATCHED(D, double)
__SCALEPY_BLAS_BATCHED(C, cuComplex)
__SCALEPY_BLAS_BATCHED(Z, cuDoubleComplex)
__SCALEPY_BLAS_REAL(S, float)
__SCALEPY_BLAS_REAL(D, double)
__SCALEPY_BLAS_COMPLEX(C, cuComplex, float, Cs)
__SCALEPY_BLAS_COMPLEX(Z, cuDoubleComplex, double, Zd)
#ifdef __cplusplus
__SCALEPY_BLAS_BATCHED(H, __half)
cublasStatus_t cublasHgemm(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                           int n, int k, const __half *alpha, const __half *a, int lda, const __half *b,
                           int ldb, const __half *beta, __half *c, int ldc);
#endif

__SCALEPY_END_C

#endif
