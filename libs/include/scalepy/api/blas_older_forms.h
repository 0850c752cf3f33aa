/* Before CUDA 11, the general forms of gemm named their arithmetic by a data type. C++ programs still may. */

static inline cublasStatus_t cublasMigrateComputeType(cublasHandle_t handle, cudaDataType type,
                                                      cublasComputeType_t *compute) {
  cublasMath_t mode;
  if (const cublasStatus_t failure = cublasGetMathMode(handle, &mode)) return failure;
  const int plain = type == CUDA_R_16F                         ? CUBLAS_COMPUTE_16F
                    : type == CUDA_R_32I                       ? CUBLAS_COMPUTE_32I
                    : type == CUDA_R_32F || type == CUDA_C_32F ? CUBLAS_COMPUTE_32F
                    : type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
                                                               : 0;
  if (!plain) return CUBLAS_STATUS_NOT_SUPPORTED;
  /* Each pedantic form follows its plain one. */
  const int base_mode = mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
  *compute = static_cast<cublasComputeType_t>(plain + (base_mode == CUBLAS_PEDANTIC_MATH));
  return CUBLAS_STATUS_SUCCESS;
}

#define __SCALEPY_OLDER_GEMM(name, ...)                                                                \
  cublasComputeType_t compute;                                                                         \
  if (const cublasStatus_t failure = cublasMigrateComputeType(handle, type, &compute)) return failure; \
  return name(handle, transa, transb, m, n, k, alpha, __VA_ARGS__, compute, algorithm)

static inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k, const void *alpha,
                                          const void *a, cudaDataType a_type, int lda, const void *b,
                                          cudaDataType b_type, int ldb, const void *beta, void *c,
                                          cudaDataType c_type, int ldc, cudaDataType type,
                                          cublasGemmAlgo_t algorithm) {
  __SCALEPY_OLDER_GEMM(cublasGemmEx, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc);
}

static inline cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                                 cublasOperation_t transb, int m, int n, int k,
                                                 const void *alpha, const void *const a[],
                                                 cudaDataType a_type, int lda, const void *const b[],
                                                 cudaDataType b_type, int ldb, const void *beta,
                                                 void *const c[], cudaDataType c_type, int ldc, int batches,
                                                 cudaDataType type, cublasGemmAlgo_t algorithm) {
  __SCALEPY_OLDER_GEMM(cublasGemmBatchedEx, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc, batches);
}

static inline cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
    const void *alpha, const void *a, cudaDataType a_type, int lda, long long a_step, const void *b,
    cudaDataType b_type, int ldb, long long b_step, const void *beta, void *c, cudaDataType c_type, int ldc,
    long long c_step, int batches, cudaDataType type, cublasGemmAlgo_t algorithm) {
  __SCALEPY_OLDER_GEMM(cublasGemmStridedBatchedEx, a, a_type, lda, a_step, b, b_type, ldb, b_step, beta, c,
                       c_type, ldc, c_step, batches);
}

#undef __SCALEPY_OLDER_GEMM
