// flags: -lcusparse -lcublas
// Calls that only ask or set something refuse bad arguments too.
#include <cublas_v2.h>
#include <cusparse.h>

#include "../api/check.h"

int main() {
  cusparseHandle_t sparse;
  cusparseSpMatDescr_t matrix;
  cusparseDnVecDescr_t two, three;
  cusparseDnMatDescr_t square;
  cusparseMatDescr_t description;
  int *offsets = upload({0, 1, 2}), *columns = upload({0, 2}), *values = upload(Ints(16));
  const float one = 1;
  size_t bytes;
  OK(cusparseCreate(&sparse));
  OK(cusparseCreateCsr(&matrix, 2, 3, 2, offsets, columns, values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                       CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  OK(cusparseCreateDnVec(&two, 2, values + 4, CUDA_R_32F));
  OK(cusparseCreateDnVec(&three, 3, values + 8, CUDA_R_32F));
  OK(cusparseCreateDnMat(&square, 3, 3, 3, values + 4, CUDA_R_32F, CUSPARSE_ORDER_COL));
  const auto size_for = [&](cusparseDnVecDescr_t x, cusparseDnVecDescr_t y, cudaDataType type) {
    return cusparseSpMV_bufferSize(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, x, &one, y, type,
                                   CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
  };
  OK(size_for(three, two, CUDA_R_32F));
  FAILS(size_for(two, three, CUDA_R_32F), CUSPARSE_STATUS_INVALID_VALUE);
  FAILS(size_for(nullptr, two, CUDA_R_32F), CUSPARSE_STATUS_INVALID_VALUE);
  FAILS(size_for(three, two, CUDA_R_64F), CUSPARSE_STATUS_NOT_SUPPORTED);
  FAILS(cusparseSpMM_bufferSize(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE,
                                &one, matrix, square, &one, square, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT,
                                &bytes),
        CUSPARSE_STATUS_INVALID_VALUE);
  FAILS(cusparseSparseToDense_bufferSize(sparse, matrix, square, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, &bytes),
        CUSPARSE_STATUS_INVALID_VALUE);
  FAILS(cusparseDenseToSparse_bufferSize(sparse, square, matrix, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &bytes),
        CUSPARSE_STATUS_INVALID_VALUE);
  FAILS(cusparseCsr2cscEx2_bufferSize(sparse, -2, 3, 2, values, offsets, columns, values, offsets, columns,
                                      CUDA_R_32F, CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO,
                                      CUSPARSE_CSR2CSC_ALG1, &bytes),
        CUSPARSE_STATUS_INVALID_VALUE);
  FAILS(cusparseSetPointerMode(sparse, cusparsePointerMode_t(7)), CUSPARSE_STATUS_INVALID_VALUE);
  OK(cusparseCreateMatDescr(&description));
  FAILS(cusparseSetMatIndexBase(description, cusparseIndexBase_t(7)), CUSPARSE_STATUS_INVALID_VALUE);

  cublasHandle_t blas;
  OK(cublasCreate(&blas));
  FAILS(cublasSetPointerMode(blas, cublasPointerMode_t(7)), CUBLAS_STATUS_INVALID_VALUE);
  FAILS(cublasSetAtomicsMode(blas, cublasAtomicsMode_t(7)), CUBLAS_STATUS_INVALID_VALUE);
  puts("done");
}
