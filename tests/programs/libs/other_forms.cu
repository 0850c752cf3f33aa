// flags: -lcublas -lcublasLt -lcufft -lcurand -lcusparse
// The libraries' 64-bit, older and batched forms, descriptions in the program's memory, and queries.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusparse_v2.h>

#include <cstdio>
#include <cstdlib>

#define OK(call) \
  if (int status = (call)) printf("line %d: status %d\n", __LINE__, status), exit(1)

template <class T> T *filled(int count, int seed) {
  T *values;
  OK(cudaMallocManaged(&values, count * sizeof(T)));
  for (int index = 0; index < count; ++index) values[index] = T(float((index * 7 + seed * 3) % 5 - 2));
  return values;
}

template <class T> T **list_of(T *first, int step) {
  T **list;
  OK(cudaMallocManaged(&list, 2 * sizeof *list));
  list[0] = first + step, list[1] = first;
  return list;
}

template <class T> void show(const char *label, const T *values, int count) {
  OK(cudaDeviceSynchronize());
  printf("%s:", label);
  for (int index = 0; index < count; ++index) printf(" %g", float(values[index]) + 0.0);
  printf("\n");
}

const float two = 2, minus = -1;
const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;

void wide_forms(cublasHandle_t blas) {
  float *a = filled<float>(64, 1), *b = filled<float>(64, 2), *c = filled<float>(64, 3), sum, copied[3];
  OK(cublasSaxpy_64(blas, 5, &two, a, -2, c, 1));
  show("axpy", c, 6);
  OK(cublasSdot_64(blas, 9, a, 1, c, 3, &sum));
  int64_t position = -1;
  OK(cublasIsamax_64(blas, 9, c, 1, &position));
  printf("dot %g, largest at %lld\n", sum, (long long)position);
  OK(cublasSgemm_64(blas, T, N, 3, 2, 5, &two, a, 6, b, 7, &minus, c, 4));
  show("gemm", c, 8);
  OK(cublasGemmStridedBatchedEx_64(blas, N, T, 2, 2, 3, &two, a, CUDA_R_32F, 3, 11, b, CUDA_R_32F, 4, 13,
                                   &minus, c, CUDA_R_32F, 2, 5, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_ALGO3));
  show("strided", c, 10);
  OK(cublasGetVector_64(3, sizeof(float), c, 2, copied, 1));
  show("copied", copied, 3);
}

void older_forms(cublasHandle_t blas) {
  __half *a = filled<__half>(64, 1), *b = filled<__half>(64, 2);
  float *c = filled<float>(64, 3);
  OK(cublasGemmEx(blas, N, T, 3, 2, 4, &two, a, CUDA_R_16F, 4, b, CUDA_R_16F, 3, &minus, c, CUDA_R_32F, 3,
                  CUDA_R_32F, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
  show("older gemm", c, 6);
  OK(cublasGemmStridedBatchedEx(blas, N, N, 2, 2, 2, &two, a, CUDA_R_16F, 2, 8, b, CUDA_R_16F, 2, 16, &minus,
                                c, CUDA_R_32F, 2, 4, 2, CUDA_R_32F, CUBLAS_GEMM_DEFAULT));
  show("older strided", c, 8);
  OK(cublasGemmBatchedEx(blas, N, N, 2, 2, 2, &two, (void **)list_of(a, 8), CUDA_R_16F, 2,
                         (void **)list_of(b, 16), CUDA_R_16F, 2, &minus, (void **)list_of(c, 4), CUDA_R_32F,
                         2, 2, CUDA_R_32F, CUBLAS_GEMM_DEFAULT));
  show("older listed", c, 8);
  for (cublasMath_t mode : {CUBLAS_PEDANTIC_MATH, CUBLAS_DEFAULT_MATH}) {
    OK(cublasSetMathMode(blas, mode));
    for (cudaDataType type : {CUDA_R_16F, CUDA_C_32F, CUDA_R_64F, CUDA_R_32I, CUDA_R_8I}) {
      cublasComputeType_t compute = {};
      const int status = cublasMigrateComputeType(blas, type, &compute);
      printf("%d/%d ", status, compute);
    }
    printf("\n");
  }
}

void batched_forms(cublasHandle_t blas) {
  float *a = filled<float>(64, 1), *x = filled<float>(64, 2), *y = filled<float>(64, 3);
  OK(cublasSgemvStridedBatched(blas, T, 4, 3, &two, a, 6, 19, x, 2, 9, &minus, y, 1, 4, 2));
  show("gemv strided", y, 8);
  OK(cublasSgemvBatched(blas, N, 3, 4, &two, list_of(a, 16), 4, list_of(x, 8), 1, &minus, list_of(y, 8), 2,
                        2));
  show("gemv listed", y, 14);
  OK(cublasHSSgemvStridedBatched(blas, N, 3, 4, &two, filled<__half>(64, 1), 4, 16, filled<__half>(64, 2), 1,
                                 8, &minus, y, 1, 4, 2));
  show("gemv of halves", y, 8);
  __nv_bfloat16 *z = filled<__nv_bfloat16>(64, 3);
  OK(cublasTSTgemvStridedBatched(blas, T, 4, 3, &two, filled<__nv_bfloat16>(64, 1), 4, 16,
                                 filled<__nv_bfloat16>(64, 2), 1, 8, &minus, z, 1, 4, 2));
  show("gemv of bfloat16", z, 8);
  const cuComplex alpha = {1, 2}, beta = {0, -1};
  cuComplex *left = (cuComplex *)a, *right = (cuComplex *)x, *result = (cuComplex *)y;
  OK(cublasCgemm3m(blas, CUBLAS_OP_C, N, 2, 2, 3, &alpha, left, 3, right, 4, &beta, result, 2));
  show("gemm3m", y, 8);
  OK(cublasCgemmEx(blas, N, T, 2, 2, 3, &alpha, a, CUDA_C_32F, 3, x, CUDA_C_32F, 4, &beta, y, CUDA_C_32F, 2));
  show("complex gemm", y, 8);
}

template <class Get, class Object, class Attribute> void show_attributes(Get get, Object object, Attribute) {
  for (int attribute = 0; attribute < 40; ++attribute) {
    size_t bytes = 0;
    unsigned long long value = 0;
    // NVIDIA's library also answers to 16, for which its header has no name.
    if (attribute == 16 || get(object, Attribute(attribute), nullptr, 0, &bytes)) continue;
    OK(get(object, Attribute(attribute), &value, bytes, nullptr));
    printf("%d:%zu=%llx ", attribute, bytes, value);
  }
  printf("\n");
}

void descriptions_in_place(cublasHandle_t blas) {
  cublasLtMatmulDescOpaque_t product;
  cublasLtMatrixLayoutOpaque_t square;
  cublasLtMatmulPreferenceOpaque_t preference;
  OK(cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  OK(cublasLtMatrixLayoutInit(&square, CUDA_R_32F, 3, 3, 4));
  OK(cublasLtMatmulPreferenceInit(&preference));
  show_attributes(cublasLtMatmulDescGetAttribute, &product, CUBLASLT_MATMUL_DESC_TRANSA);
  show_attributes(cublasLtMatrixLayoutGetAttribute, &square, CUBLASLT_MATRIX_LAYOUT_LD);
  show_attributes(cublasLtMatmulPreferenceGetAttribute, &preference, CUBLASLT_MATMUL_PREF_IMPL_MASK);
  OK(cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_TRANSB, &T, sizeof T));
  cublasLtMatmulDescOpaque_t copy = product;
  OK(cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_TRANSB, &N, sizeof N));
  float *a = filled<float>(12, 1), *b = filled<float>(12, 2), *c = filled<float>(12, 3);
  OK(cublasLtMatmul((cublasLtHandle_t)blas, &copy, &two, a, &square, b, &square, &minus, c, &square, c,
                    &square, nullptr, nullptr, 0, nullptr));
  show(cublasLtGetStatusName(CUBLAS_STATUS_SUCCESS), c, 12);
}

void sparse_queries() {
  int *indices = filled<int>(8, 0);
  float *values = filled<float>(32, 0);
  int64_t rows, columns, count;
  void *outer, *inner, *data;
  cusparseIndexType_t outer_type, inner_type;
  cusparseIndexBase_t base;
  cusparseFormat_t format;
  cudaDataType type;
  cusparseSpMatDescr_t matrix;
  OK(cusparseCreateCsc(&matrix, 3, 2, 4, indices, indices + 4, values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                       CUSPARSE_INDEX_BASE_ONE, CUDA_R_32F));
  OK(cusparseCscGet(matrix, &rows, &columns, &count, &outer, &inner, &data, &outer_type, &inner_type, &base,
                    &type));
  OK(cusparseSpMatGetFormat(matrix, &format));
  printf("format %d: %d by %d with %d, at %d %d %d, types %d %d %d, base %d\n", format, int(rows),
         int(columns), int(count), outer == indices, inner == indices + 4, data == values, outer_type,
         inner_type, type, base);
  OK(cusparseCreateCoo(&matrix, 5, 6, 2, indices, indices + 4, values, CUSPARSE_INDEX_64I,
                       CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  OK(cusparseCooGet(matrix, &rows, &columns, &count, &outer, &inner, &data, &inner_type, &base, &type));
  OK(cusparseSpMatGetFormat(matrix, &format));
  printf("format %d: %d by %d with %d, types %d %d\n", format, int(rows), int(columns), int(count),
         inner_type, type);
  for (cusparseOrder_t given : {CUSPARSE_ORDER_ROW, CUSPARSE_ORDER_COL}) {
    cusparseDnMatDescr_t dense;
    cusparseOrder_t order;
    OK(cusparseCreateDnMat(&dense, 2, 3, 5, values, CUDA_R_32F, given));
    OK(cusparseDnMatGet(dense, &rows, &columns, &count, &data, &type, &order));
    printf("dense %d by %d, leading %d, order %d\n", int(rows), int(columns), int(count), order);
  }
  cusparseMatDescr_t older;
  OK(cusparseCreateMatDescr(&older));
  OK(cusparseSetMatFillMode(older, CUSPARSE_FILL_MODE_UPPER));
  printf("older description: %d %d %d %d\n", cusparseGetMatType(older), cusparseGetMatIndexBase(older),
         cusparseGetMatFillMode(older), cusparseGetMatDiagType(older));
}

void transform_queries() {
  cufftHandle plan;
  size_t estimate = -1, bytes = -1;
  OK(cufftCreate(&plan));
  OK(cufftEstimate2d(6, 10, CUFFT_R2C, &estimate));
  OK(cufftGetSize1d(plan, 4, CUFFT_C2C, 1, &bytes));
  printf("sizes given: %d %d\n", estimate != size_t(-1), bytes != size_t(-1));
  printf("empty transform: %d\n", cufftEstimate1d(0, CUFFT_C2C, 1, &estimate));
  OK(cufftMakePlan1d(plan, 4, CUFFT_C2C, 1, &bytes));
  cufftComplex *signal = (cufftComplex *)filled<float>(8, 1);
  OK(cufftExecC2C(plan, signal, signal, CUFFT_FORWARD));
  show("spectrum", &signal->x, 8);
}

int main() {
  cublasHandle_t blas;
  OK(cublasCreate(&blas));
  wide_forms(blas);
  older_forms(blas);
  batched_forms(blas);
  descriptions_in_place(blas);
  sparse_queries();
  transform_queries();
  int major[4];
  OK(cublasLtGetProperty(MAJOR_VERSION, major));
  OK(cufftGetProperty(MAJOR_VERSION, major + 1));
  OK(curandGetProperty(MAJOR_VERSION, major + 2));
  OK(cusparseGetProperty(MAJOR_VERSION, major + 3));
  show("versions", major, 4);
}
