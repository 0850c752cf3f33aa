/* cuBLAS's routines, for cublas_api.h. X is the letter of the type T, and R is the type of its real part.
   Most exist twice: with sizes of the type I, and the suffix W. */

#define __SCALEPY_BLAS_UNTYPED(I, W)                                                                         \
  cublasStatus_t cublasSetVector##W(I n, I element_bytes, const void *x, I incx, void *y, I incy);           \
  cublasStatus_t cublasSetVectorAsync##W(I n, I element_bytes, const void *x, I incx, void *y, I incy,       \
                                         cudaStream_t stream);                                               \
  cublasStatus_t cublasSetMatrix##W(I rows, I columns, I element_bytes, const void *a, I lda, void *b,       \
                                    I ldb);                                                                  \
  cublasStatus_t cublasSetMatrixAsync##W(I rows, I columns, I element_bytes, const void *a, I lda, void *b,  \
                                         I ldb, cudaStream_t stream);                                        \
  cublasStatus_t cublasGetVector##W(I n, I element_bytes, const void *x, I incx, void *y, I incy);           \
  cublasStatus_t cublasGetVectorAsync##W(I n, I element_bytes, const void *x, I incx, void *y, I incy,       \
                                         cudaStream_t stream);                                               \
  cublasStatus_t cublasGetMatrix##W(I rows, I columns, I element_bytes, const void *a, I lda, void *b,       \
                                    I ldb);                                                                  \
  cublasStatus_t cublasGetMatrixAsync##W(I rows, I columns, I element_bytes, const void *a, I lda, void *b,  \
                                         I ldb, cudaStream_t stream);                                        \
  cublasStatus_t cublasGemmEx##W(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,  \
                                 I m, I n, I k, const void *alpha, const void *a, cudaDataType a_type,       \
                                 I lda, const void *b, cudaDataType b_type, I ldb, const void *beta,         \
                                 void *c, cudaDataType c_type, I ldc, cublasComputeType_t compute,           \
                                 cublasGemmAlgo_t algorithm);                                                \
  cublasStatus_t cublasGemmBatchedEx##W(                                                                     \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k,              \
      const void *alpha, const void *const a[], cudaDataType a_type, I lda, const void *const b[],           \
      cudaDataType b_type, I ldb, const void *beta, void *const c[], cudaDataType c_type, I ldc, I batches,  \
      cublasComputeType_t compute, cublasGemmAlgo_t algorithm);                                              \
  cublasStatus_t cublasGemmStridedBatchedEx##W(                                                              \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k,              \
      const void *alpha, const void *a, cudaDataType a_type, I lda, long long a_step, const void *b,         \
      cudaDataType b_type, I ldb, long long b_step, const void *beta, void *c, cudaDataType c_type, I ldc,   \
      long long c_step, I batches, cublasComputeType_t compute, cublasGemmAlgo_t algorithm);                 \
  cublasStatus_t cublasSgemmEx##W(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, \
                                  I m, I n, I k, const float *alpha, const void *a, cudaDataType a_type,     \
                                  I lda, const void *b, cudaDataType b_type, I ldb, const float *beta,       \
                                  void *c, cudaDataType c_type, I ldc);                                      \
  cublasStatus_t cublasAxpyEx##W(cublasHandle_t handle, I n, const void *alpha, cudaDataType alpha_type,     \
                                 const void *x, cudaDataType x_type, I incx, void *y, cudaDataType y_type,   \
                                 I incy, cudaDataType compute);                                              \
  cublasStatus_t cublasScalEx##W(cublasHandle_t handle, I n, const void *alpha, cudaDataType alpha_type,     \
                                 void *x, cudaDataType x_type, I incx, cudaDataType compute);                \
  cublasStatus_t cublasDotEx##W(cublasHandle_t handle, I n, const void *x, cudaDataType x_type, I incx,      \
                                const void *y, cudaDataType y_type, I incy, void *result,                    \
                                cudaDataType result_type, cudaDataType compute);                             \
  cublasStatus_t cublasDotcEx##W(cublasHandle_t handle, I n, const void *x, cudaDataType x_type, I incx,     \
                                 const void *y, cudaDataType y_type, I incy, void *result,                   \
                                 cudaDataType result_type, cudaDataType compute);                            \
  cublasStatus_t cublasNrm2Ex##W(cublasHandle_t handle, I n, const void *x, cudaDataType x_type, I incx,     \
                                 void *result, cudaDataType result_type, cudaDataType compute);              \
  cublasStatus_t cublasAsumEx##W(cublasHandle_t handle, I n, const void *x, cudaDataType x_type, I incx,     \
                                 void *result, cudaDataType result_type, cudaDataType compute);              \
  cublasStatus_t cublasCopyEx##W(cublasHandle_t handle, I n, const void *x, cudaDataType x_type, I incx,     \
                                 void *y, cudaDataType y_type, I incy);                                      \
  cublasStatus_t cublasSwapEx##W(cublasHandle_t handle, I n, void *x, cudaDataType x_type, I incx, void *y,  \
                                 cudaDataType y_type, I incy);                                               \
  cublasStatus_t cublasIamaxEx##W(cublasHandle_t handle, I n, const void *x, cudaDataType x_type, I incx,    \
                                  I *result);                                                                \
  cublasStatus_t cublasIaminEx##W(cublasHandle_t handle, I n, const void *x, cudaDataType x_type, I incx,    \
                                  I *result);                                                                \
  cublasStatus_t cublasRotEx##W(cublasHandle_t handle, I n, void *x, cudaDataType x_type, I incx, void *y,   \
                                cudaDataType y_type, I incy, const void *c, const void *s,                   \
                                cudaDataType angle_type, cudaDataType compute);                              \
  cublasStatus_t cublasRotmEx##W(cublasHandle_t handle, I n, void *x, cudaDataType x_type, I incx, void *y,  \
                                 cudaDataType y_type, I incy, const void *parameters,                        \
                                 cudaDataType parameter_type, cudaDataType compute);                         \
  cublasStatus_t cublasCgemmEx##W(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, \
                                  I m, I n, I k, const cuComplex *alpha, const void *a, cudaDataType a_type, \
                                  I lda, const void *b, cudaDataType b_type, I ldb, const cuComplex *beta,   \
                                  void *c, cudaDataType c_type, I ldc);                                      \
  cublasStatus_t cublasCgemm3mEx##W(                                                                         \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k,              \
      const cuComplex *alpha, const void *a, cudaDataType a_type, I lda, const void *b, cudaDataType b_type, \
      I ldb, const cuComplex *beta, void *c, cudaDataType c_type, I ldc);                                    \
  cublasStatus_t cublasCsyrkEx##W(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t operation, \
                                  I n, I k, const cuComplex *alpha, const void *a, cudaDataType a_type,      \
                                  I lda, const cuComplex *beta, void *c, cudaDataType c_type, I ldc);        \
  cublasStatus_t cublasCsyrk3mEx##W(cublasHandle_t handle, cublasFillMode_t fill,                            \
                                    cublasOperation_t operation, I n, I k, const cuComplex *alpha,           \
                                    const void *a, cudaDataType a_type, I lda, const cuComplex *beta,        \
                                    void *c, cudaDataType c_type, I ldc);                                    \
  cublasStatus_t cublasCherkEx##W(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t operation, \
                                  I n, I k, const float *alpha, const void *a, cudaDataType a_type, I lda,   \
                                  const float *beta, void *c, cudaDataType c_type, I ldc);                   \
  cublasStatus_t cublasCherk3mEx##W(cublasHandle_t handle, cublasFillMode_t fill,                            \
                                    cublasOperation_t operation, I n, I k, const float *alpha,               \
                                    const void *a, cudaDataType a_type, I lda, const float *beta, void *c,   \
                                    cudaDataType c_type, I ldc);                                             \
  cublasStatus_t cublasGemmGroupedBatchedEx##W(                                                              \
      cublasHandle_t handle, const cublasOperation_t transa[], const cublasOperation_t transb[],             \
      const I m[], const I n[], const I k[], const void *alpha, const void *const a[], cudaDataType a_type,  \
      const I lda[], const void *const b[], cudaDataType b_type, const I ldb[], const void *beta,            \
      void *const c[], cudaDataType c_type, const I ldc[], I groups, const I group_sizes[],                  \
      cublasComputeType_t compute);

#define __SCALEPY_BLAS_EVERY(I, W, X, T, R, Norm, Index)                                                     \
  cublasStatus_t cublas##X##axpy_v2##W(cublasHandle_t handle, I n, const T *alpha, const T *x, I incx, T *y, \
                                       I incy);                                                              \
  cublasStatus_t cublas##X##scal_v2##W(cublasHandle_t handle, I n, const T *alpha, T *x, I incx);            \
  cublasStatus_t cublas##X##copy_v2##W(cublasHandle_t handle, I n, const T *x, I incx, T *y, I incy);        \
  cublasStatus_t cublas##X##swap_v2##W(cublasHandle_t handle, I n, T *x, I incx, T *y, I incy);              \
  cublasStatus_t cublas##X##rot_v2##W(cublasHandle_t handle, I n, T *x, I incx, T *y, I incy, const R *c,    \
                                      const T *s);                                                           \
  cublasStatus_t cublas##X##gemv_v2##W(cublasHandle_t handle, cublasOperation_t operation, I m, I n,         \
                                       const T *alpha, const T *a, I lda, const T *x, I incx, const T *beta, \
                                       T *y, I incy);                                                        \
  cublasStatus_t cublas##X##symv_v2##W(cublasHandle_t handle, cublasFillMode_t fill, I n, const T *alpha,    \
                                       const T *a, I lda, const T *x, I incx, const T *beta, T *y, I incy);  \
  cublasStatus_t cublas##X##syr_v2##W(cublasHandle_t handle, cublasFillMode_t fill, I n, const T *alpha,     \
                                      const T *x, I incx, T *a, I lda);                                      \
  cublasStatus_t cublas##X##trmv_v2##W(cublasHandle_t handle, cublasFillMode_t fill,                         \
                                       cublasOperation_t operation, cublasDiagType_t diagonal, I n,          \
                                       const T *a, I lda, T *x, I incx);                                     \
  cublasStatus_t cublas##X##trsv_v2##W(cublasHandle_t handle, cublasFillMode_t fill,                         \
                                       cublasOperation_t operation, cublasDiagType_t diagonal, I n,          \
                                       const T *a, I lda, T *x, I incx);                                     \
  cublasStatus_t cublas##X##symm_v2##W(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,  \
                                       I m, I n, const T *alpha, const T *a, I lda, const T *b, I ldb,       \
                                       const T *beta, T *c, I ldc);                                          \
  cublasStatus_t cublas##X##syrk_v2##W(cublasHandle_t handle, cublasFillMode_t fill,                         \
                                       cublasOperation_t operation, I n, I k, const T *alpha, const T *a,    \
                                       I lda, const T *beta, T *c, I ldc);                                   \
  cublasStatus_t cublas##X##trmm_v2##W(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,  \
                                       cublasOperation_t operation, cublasDiagType_t diagonal, I m, I n,     \
                                       const T *alpha, const T *a, I lda, const T *b, I ldb, T *c, I ldc);   \
  cublasStatus_t cublas##X##trsm_v2##W(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,  \
                                       cublasOperation_t operation, cublasDiagType_t diagonal, I m, I n,     \
                                       const T *alpha, const T *a, I lda, T *b, I ldb);                      \
  cublasStatus_t cublas##X##trsmBatched##W(cublasHandle_t handle, cublasSideMode_t side,                     \
                                           cublasFillMode_t fill, cublasOperation_t operation,               \
                                           cublasDiagType_t diagonal, I m, I n, const T *alpha,              \
                                           const T *const a[], I lda, T *const b[], I ldb, I batches);       \
  cublasStatus_t cublas##X##geam##W(cublasHandle_t handle, cublasOperation_t transa,                         \
                                    cublasOperation_t transb, I m, I n, const T *alpha, const T *a, I lda,   \
                                    const T *beta, const T *b, I ldb, T *c, I ldc);                          \
  cublasStatus_t cublas##X##dgmm##W(cublasHandle_t handle, cublasSideMode_t side, I m, I n, const T *a,      \
                                    I lda, const T *x, I incx, T *c, I ldc);                                 \
  cublasStatus_t cublas##X##gbmv_v2##W(cublasHandle_t handle, cublasOperation_t operation, I m, I n, I kl,   \
                                       I ku, const T *alpha, const T *a, I lda, const T *x, I incx,          \
                                       const T *beta, T *y, I incy);                                         \
  cublasStatus_t cublas##X##tbmv_v2##W(cublasHandle_t handle, cublasFillMode_t fill,                         \
                                       cublasOperation_t operation, cublasDiagType_t diagonal, I n, I k,     \
                                       const T *a, I lda, T *x, I incx);                                     \
  cublasStatus_t cublas##X##tbsv_v2##W(cublasHandle_t handle, cublasFillMode_t fill,                         \
                                       cublasOperation_t operation, cublasDiagType_t diagonal, I n, I k,     \
                                       const T *a, I lda, T *x, I incx);                                     \
  cublasStatus_t cublas##X##tpmv_v2##W(cublasHandle_t handle, cublasFillMode_t fill,                         \
                                       cublasOperation_t operation, cublasDiagType_t diagonal, I n,          \
                                       const T *packed, T *x, I incx);                                       \
  cublasStatus_t cublas##X##tpsv_v2##W(cublasHandle_t handle, cublasFillMode_t fill,                         \
                                       cublasOperation_t operation, cublasDiagType_t diagonal, I n,          \
                                       const T *packed, T *x, I incx);                                       \
  cublasStatus_t cublas##X##syr2_v2##W(cublasHandle_t handle, cublasFillMode_t fill, I n, const T *alpha,    \
                                       const T *x, I incx, const T *y, I incy, T *a, I lda);                 \
  cublasStatus_t cublas##X##syr2k_v2##W(cublasHandle_t handle, cublasFillMode_t fill,                        \
                                        cublasOperation_t operation, I n, I k, const T *alpha, const T *a,   \
                                        I lda, const T *b, I ldb, const T *beta, T *c, I ldc);               \
  cublasStatus_t cublas##X##syrkx##W(cublasHandle_t handle, cublasFillMode_t fill,                           \
                                     cublasOperation_t operation, I n, I k, const T *alpha, const T *a,      \
                                     I lda, const T *b, I ldb, const T *beta, T *c, I ldc);                  \
  cublasStatus_t cublas##Norm##nrm2_v2##W(cublasHandle_t handle, I n, const T *x, I incx, R *result);        \
  cublasStatus_t cublas##Norm##asum_v2##W(cublasHandle_t handle, I n, const T *x, I incx, R *result);        \
  cublasStatus_t cublas##Index##amax_v2##W(cublasHandle_t handle, I n, const T *x, I incx, I *result);       \
  cublasStatus_t cublas##Index##amin_v2##W(cublasHandle_t handle, I n, const T *x, I incx, I *result);

#define __SCALEPY_BLAS_REAL(I, W, X, T)                                                                      \
  cublasStatus_t cublas##X##dot_v2##W(cublasHandle_t handle, I n, const T *x, I incx, const T *y, I incy,    \
                                      T *result);                                                            \
  cublasStatus_t cublas##X##ger_v2##W(cublasHandle_t handle, I m, I n, const T *alpha, const T *x, I incx,   \
                                      const T *y, I incy, T *a, I lda);                                      \
  cublasStatus_t cublas##X##rotm_v2##W(cublasHandle_t handle, I n, T *x, I incx, T *y, I incy,               \
                                       const T *parameters);                                                 \
  cublasStatus_t cublas##X##sbmv_v2##W(cublasHandle_t handle, cublasFillMode_t fill, I n, I k,               \
                                       const T *alpha, const T *a, I lda, const T *x, I incx, const T *beta, \
                                       T *y, I incy);                                                        \
  cublasStatus_t cublas##X##spmv_v2##W(cublasHandle_t handle, cublasFillMode_t fill, I n, const T *alpha,    \
                                       const T *packed, const T *x, I incx, const T *beta, T *y, I incy);    \
  cublasStatus_t cublas##X##spr2_v2##W(cublasHandle_t handle, cublasFillMode_t fill, I n, const T *alpha,    \
                                       const T *x, I incx, const T *y, I incy, T *packed);                   \
  cublasStatus_t cublas##X##spr_v2##W(cublasHandle_t handle, cublasFillMode_t fill, I n, const T *alpha,     \
                                      const T *x, I incx, T *packed);                                        \
  cublasStatus_t cublas##X##gemmGroupedBatched##W(                                                           \
      cublasHandle_t handle, const cublasOperation_t transa[], const cublasOperation_t transb[],             \
      const I m[], const I n[], const I k[], const T alpha[], const T *const a[], const I lda[],             \
      const T *const b[], const I ldb[], const T beta[], T *const c[], const I ldc[], I groups,              \
      const I group_sizes[]);

#define __SCALEPY_BLAS_COMPLEX(I, W, X, T, R, Mixed)                                                         \
  cublasStatus_t cublas##X##dotu_v2##W(cublasHandle_t handle, I n, const T *x, I incx, const T *y, I incy,   \
                                       T *result);                                                           \
  cublasStatus_t cublas##X##dotc_v2##W(cublasHandle_t handle, I n, const T *x, I incx, const T *y, I incy,   \
                                       T *result);                                                           \
  cublasStatus_t cublas##X##geru_v2##W(cublasHandle_t handle, I m, I n, const T *alpha, const T *x, I incx,  \
                                       const T *y, I incy, T *a, I lda);                                     \
  cublasStatus_t cublas##X##gerc_v2##W(cublasHandle_t handle, I m, I n, const T *alpha, const T *x, I incx,  \
                                       const T *y, I incy, T *a, I lda);                                     \
  cublasStatus_t cublas##X##hemv_v2##W(cublasHandle_t handle, cublasFillMode_t fill, I n, const T *alpha,    \
                                       const T *a, I lda, const T *x, I incx, const T *beta, T *y, I incy);  \
  cublasStatus_t cublas##X##her_v2##W(cublasHandle_t handle, cublasFillMode_t fill, I n, const R *alpha,     \
                                      const T *x, I incx, T *a, I lda);                                      \
  cublasStatus_t cublas##X##hemm_v2##W(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,  \
                                       I m, I n, const T *alpha, const T *a, I lda, const T *b, I ldb,       \
                                       const T *beta, T *c, I ldc);                                          \
  cublasStatus_t cublas##X##herk_v2##W(cublasHandle_t handle, cublasFillMode_t fill,                         \
                                       cublasOperation_t operation, I n, I k, const R *alpha, const T *a,    \
                                       I lda, const R *beta, T *c, I ldc);                                   \
  cublasStatus_t cublas##X##hbmv_v2##W(cublasHandle_t handle, cublasFillMode_t fill, I n, I k,               \
                                       const T *alpha, const T *a, I lda, const T *x, I incx, const T *beta, \
                                       T *y, I incy);                                                        \
  cublasStatus_t cublas##X##hpmv_v2##W(cublasHandle_t handle, cublasFillMode_t fill, I n, const T *alpha,    \
                                       const T *packed, const T *x, I incx, const T *beta, T *y, I incy);    \
  cublasStatus_t cublas##X##her2_v2##W(cublasHandle_t handle, cublasFillMode_t fill, I n, const T *alpha,    \
                                       const T *x, I incx, const T *y, I incy, T *a, I lda);                 \
  cublasStatus_t cublas##X##hpr_v2##W(cublasHandle_t handle, cublasFillMode_t fill, I n, const R *alpha,     \
                                      const T *x, I incx, T *packed);                                        \
  cublasStatus_t cublas##X##hpr2_v2##W(cublasHandle_t handle, cublasFillMode_t fill, I n, const T *alpha,    \
                                       const T *x, I incx, const T *y, I incy, T *packed);                   \
  cublasStatus_t cublas##X##herkx##W(cublasHandle_t handle, cublasFillMode_t fill,                           \
                                     cublasOperation_t operation, I n, I k, const T *alpha, const T *a,      \
                                     I lda, const T *b, I ldb, const R *beta, T *c, I ldc);                  \
  cublasStatus_t cublas##Mixed##rot_v2##W(cublasHandle_t handle, I n, T *x, I incx, T *y, I incy,            \
                                          const R *c, const R *s);                                           \
  cublasStatus_t cublas##X##her2k_v2##W(cublasHandle_t handle, cublasFillMode_t fill,                        \
                                        cublasOperation_t operation, I n, I k, const T *alpha, const T *a,   \
                                        I lda, const T *b, I ldb, const R *beta, T *c, I ldc);               \
  cublasStatus_t cublas##Mixed##scal_v2##W(cublasHandle_t handle, I n, const R *alpha, T *x, I incx);

#define __SCALEPY_BLAS_GEMM(I, W, Name, T)                                                                  \
  cublasStatus_t cublas##Name##W(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, \
                                 I m, I n, I k, const T *alpha, const T *a, I lda, const T *b, I ldb,       \
                                 const T *beta, T *c, I ldc);

#define __SCALEPY_BLAS_GEMMS(I, W, Name, T)                                                        \
  cublasStatus_t cublas##Name##Batched##W(cublasHandle_t handle, cublasOperation_t transa,         \
                                          cublasOperation_t transb, I m, I n, I k, const T *alpha, \
                                          const T *const a[], I lda, const T *const b[], I ldb,    \
                                          const T *beta, T *const c[], I ldc, I batches);          \
  cublasStatus_t cublas##Name##StridedBatched##W(                                                  \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k,    \
      const T *alpha, const T *a, I lda, long long a_step, const T *b, I ldb, long long b_step,    \
      const T *beta, T *c, I ldc, long long c_step, I batches);

#define __SCALEPY_BLAS_GEMVS(I, W, X, T, Scale, Result)                                                     \
  cublasStatus_t cublas##X##gemvBatched##W(                                                                 \
      cublasHandle_t handle, cublasOperation_t operation, I m, I n, const Scale *alpha, const T *const a[], \
      I lda, const T *const x[], I incx, const Scale *beta, Result *const y[], I incy, I batches);          \
  cublasStatus_t cublas##X##gemvStridedBatched##W(                                                          \
      cublasHandle_t handle, cublasOperation_t operation, I m, I n, const Scale *alpha, const T *a, I lda,  \
      long long a_step, const T *x, I incx, long long x_step, const Scale *beta, Result *y, I incy,         \
      long long y_step, I batches);

#define __SCALEPY_BLAS_NARROW(X, T, R)                                                                       \
  cublasStatus_t cublas##X##rotg_v2(cublasHandle_t handle, T *a, T *b, R *c, T *s);                          \
  cublasStatus_t cublas##X##getrfBatched(cublasHandle_t handle, int n, T *const a[], int lda, int *pivots,   \
                                         int *info, int batches);                                            \
  cublasStatus_t cublas##X##getriBatched(cublasHandle_t handle, int n, const T *const a[], int lda,          \
                                         const int *pivots, T *const c[], int ldc, int *info, int batches);  \
  cublasStatus_t cublas##X##getrsBatched(cublasHandle_t handle, cublasOperation_t operation, int n,          \
                                         int columns, const T *const a[], int lda, const int *pivots,        \
                                         T *const b[], int ldb, int *info, int batches);                     \
  cublasStatus_t cublas##X##matinvBatched(cublasHandle_t handle, int n, const T *const a[], int lda,         \
                                          T *const inverses[], int inverse_leading, int *info, int batches); \
  cublasStatus_t cublas##X##geqrfBatched(cublasHandle_t handle, int m, int n, T *const a[], int lda,         \
                                         T *const tau[], int *info, int batches);                            \
  cublasStatus_t cublas##X##gelsBatched(cublasHandle_t handle, cublasOperation_t operation, int m, int n,    \
                                        int right_sides, T *const a[], int lda, T *const c[], int ldc,       \
                                        int *info, int *device_info, int batches);                           \
  cublasStatus_t cublas##X##tpttr(cublasHandle_t handle, cublasFillMode_t fill, int n, const T *packed,      \
                                  T *a, int lda);                                                            \
  cublasStatus_t cublas##X##trttp(cublasHandle_t handle, cublasFillMode_t fill, int n, const T *a, int lda,  \
                                  T *packed);

/* clang-format off */
#define __SCALEPY_BLAS_ALL(I, W) \
  __SCALEPY_BLAS_UNTYPED(I, W) \
  __SCALEPY_BLAS_EVERY(I, W, S, float, float, S, Is) \
  __SCALEPY_BLAS_EVERY(I, W, D, double, double, D, Id) \
  __SCALEPY_BLAS_EVERY(I, W, C, cuComplex, float, Sc, Ic) \
  __SCALEPY_BLAS_EVERY(I, W, Z, cuDoubleComplex, double, Dz, Iz) \
  __SCALEPY_BLAS_REAL(I, W, S, float) \
  __SCALEPY_BLAS_REAL(I, W, D, double) \
  __SCALEPY_BLAS_COMPLEX(I, W, C, cuComplex, float, Cs) \
  __SCALEPY_BLAS_COMPLEX(I, W, Z, cuDoubleComplex, double, Zd) \
  __SCALEPY_BLAS_GEMM(I, W, Sgemm_v2, float) \
  __SCALEPY_BLAS_GEMM(I, W, Dgemm_v2, double) \
  __SCALEPY_BLAS_GEMM(I, W, Cgemm_v2, cuComplex) \
  __SCALEPY_BLAS_GEMM(I, W, Zgemm_v2, cuDoubleComplex) \
  __SCALEPY_BLAS_GEMM(I, W, Cgemm3m, cuComplex) \
  __SCALEPY_BLAS_GEMM(I, W, Zgemm3m, cuDoubleComplex) \
  __SCALEPY_BLAS_GEMMS(I, W, Sgemm, float) \
  __SCALEPY_BLAS_GEMMS(I, W, Dgemm, double) \
  __SCALEPY_BLAS_GEMMS(I, W, Cgemm, cuComplex) \
  __SCALEPY_BLAS_GEMMS(I, W, Zgemm, cuDoubleComplex) \
  __SCALEPY_BLAS_GEMMS(I, W, Cgemm3m, cuComplex) \
  __SCALEPY_BLAS_GEMVS(I, W, S, float, float, float) \
  __SCALEPY_BLAS_GEMVS(I, W, D, double, double, double) \
  __SCALEPY_BLAS_GEMVS(I, W, C, cuComplex, cuComplex, cuComplex) \
  __SCALEPY_BLAS_GEMVS(I, W, Z, cuDoubleComplex, cuDoubleComplex, cuDoubleComplex)

#define __SCALEPY_BLAS_HALVES(I, W) \
  __SCALEPY_BLAS_GEMM(I, W, Hgemm, __half) \
  __SCALEPY_BLAS_GEMMS(I, W, Hgemm, __half) \
  __SCALEPY_BLAS_GEMVS(I, W, HSH, __half, float, __half) \
  __SCALEPY_BLAS_GEMVS(I, W, HSS, __half, float, float) \
  __SCALEPY_BLAS_GEMVS(I, W, TST, __nv_bfloat16, float, __nv_bfloat16) \
  __SCALEPY_BLAS_GEMVS(I, W, TSS, __nv_bfloat16, float, float)

/* clang-format on */

__SCALEPY_BLAS_ALL(int, )
__SCALEPY_BLAS_ALL(int64_t, _64)
#ifdef __cplusplus
__SCALEPY_BLAS_HALVES(int, )
__SCALEPY_BLAS_HALVES(int64_t, _64)
#endif
__SCALEPY_BLAS_NARROW(S, float, float)
__SCALEPY_BLAS_NARROW(D, double, double)
__SCALEPY_BLAS_NARROW(C, cuComplex, float)
__SCALEPY_BLAS_NARROW(Z, cuDoubleComplex, double)
cublasStatus_t cublasSrotmg_v2(cublasHandle_t handle, float *d1, float *d2, float *x1, const float *y1,
                               float *parameters);
cublasStatus_t cublasDrotmg_v2(cublasHandle_t handle, double *d1, double *d2, double *x1, const double *y1,
                               double *parameters);
