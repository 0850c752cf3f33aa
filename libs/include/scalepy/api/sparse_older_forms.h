/* What CUDA 11's cuSPARSE had, and programs still use, for cusparse.h. */
#ifndef __SCALEPY_API_SPARSE_OLDER_FORMS_H__
#define __SCALEPY_API_SPARSE_OLDER_FORMS_H__

/* Macros, since programs define them in this way too. */
#define CUSPARSE_MV_ALG_DEFAULT CUSPARSE_SPMV_ALG_DEFAULT
#define CUSPARSE_COOMV_ALG CUSPARSE_SPMV_COO_ALG1
#define CUSPARSE_CSRMV_ALG1 CUSPARSE_SPMV_CSR_ALG1
#define CUSPARSE_CSRMV_ALG2 CUSPARSE_SPMV_CSR_ALG2
#define CUSPARSE_MM_ALG_DEFAULT CUSPARSE_SPMM_ALG_DEFAULT
#define CUSPARSE_COOMM_ALG1 CUSPARSE_SPMM_COO_ALG1
#define CUSPARSE_COOMM_ALG2 CUSPARSE_SPMM_COO_ALG2
#define CUSPARSE_COOMM_ALG3 CUSPARSE_SPMM_COO_ALG3
#define CUSPARSE_CSRMM_ALG1 CUSPARSE_SPMM_CSR_ALG1
#define CUSPARSE_CSR2CSC_ALG2 CUSPARSE_CSR2CSC_ALG1

typedef enum { CUSPARSE_ALG_MERGE_PATH } cusparseAlgMode_t;
typedef struct csrsv2Info *csrsv2Info_t;
typedef struct csrsm2Info *csrsm2Info_t;
typedef struct csrgemm2Info *csrgemm2Info_t;

__SCALEPY_BEGIN_C

cusparseStatus_t cusparseCopyMatDescr(cusparseMatDescr_t, cusparseMatDescr_t);
cusparseStatus_t cusparseCreateCsrsv2Info(csrsv2Info_t *);
cusparseStatus_t cusparseDestroyCsrsv2Info(csrsv2Info_t);
cusparseStatus_t cusparseCreateCsrsm2Info(csrsm2Info_t *);
cusparseStatus_t cusparseDestroyCsrsm2Info(csrsm2Info_t);
cusparseStatus_t cusparseCreateCsrgemm2Info(csrgemm2Info_t *);
cusparseStatus_t cusparseDestroyCsrgemm2Info(csrgemm2Info_t);
cusparseStatus_t cusparseXcsrsv2_zeroPivot(cusparseHandle_t, csrsv2Info_t, int *);
cusparseStatus_t cusparseXcsrsm2_zeroPivot(cusparseHandle_t, csrsm2Info_t, int *);
cusparseStatus_t cusparseXcsrgemm2Nnz(cusparseHandle_t, int, int, int, cusparseMatDescr_t, int, const int *,
                                      const int *, cusparseMatDescr_t, int, const int *, const int *,
                                      cusparseMatDescr_t, int, const int *, const int *, cusparseMatDescr_t,
                                      int *, int *, csrgemm2Info_t, void *);
cusparseStatus_t cusparseSroti(cusparseHandle_t, int, float *, const int *, float *, const float *,
                               const float *, cusparseIndexBase_t);
cusparseStatus_t cusparseDroti(cusparseHandle_t, int, double *, const int *, double *, const double *,
                               const double *, cusparseIndexBase_t);
cusparseStatus_t cusparseCsrmvEx_bufferSize(cusparseHandle_t, cusparseAlgMode_t, cusparseOperation_t, int,
                                            int, int, const void *, cudaDataType, cusparseMatDescr_t,
                                            const void *, cudaDataType, const int *, const int *,
                                            const void *, cudaDataType, const void *, cudaDataType, void *,
                                            cudaDataType, cudaDataType, size_t *);
cusparseStatus_t cusparseCsrmvEx(cusparseHandle_t, cusparseAlgMode_t, cusparseOperation_t, int, int, int,
                                 const void *, cudaDataType, cusparseMatDescr_t, const void *, cudaDataType,
                                 const int *, const int *, const void *, cudaDataType, const void *,
                                 cudaDataType, void *, cudaDataType, cudaDataType, void *);
cusparseStatus_t cusparseConstrainedGeMM_bufferSize(cusparseHandle_t, cusparseOperation_t,
                                                    cusparseOperation_t, const void *, cusparseDnMatDescr_t,
                                                    cusparseDnMatDescr_t, const void *, cusparseSpMatDescr_t,
                                                    cudaDataType, size_t *);
cusparseStatus_t cusparseConstrainedGeMM(cusparseHandle_t, cusparseOperation_t, cusparseOperation_t,
                                         const void *, cusparseDnMatDescr_t, cusparseDnMatDescr_t,
                                         const void *, cusparseSpMatDescr_t, cudaDataType, void *);

#define __SCALEPY_OLDER_SPARSE(L, T)                                                                         \
  cusparseStatus_t cusparse##L##axpyi(cusparseHandle_t, int, const T *, const T *, const int *, T *,         \
                                      cusparseIndexBase_t);                                                  \
  cusparseStatus_t cusparse##L##gthr(cusparseHandle_t, int, const T *, T *, const int *,                     \
                                     cusparseIndexBase_t);                                                   \
  cusparseStatus_t cusparse##L##gthrz(cusparseHandle_t, int, T *, T *, const int *, cusparseIndexBase_t);    \
  cusparseStatus_t cusparse##L##sctr(cusparseHandle_t, int, const T *, const int *, T *,                     \
                                     cusparseIndexBase_t);                                                   \
  cusparseStatus_t cusparse##L##dense2csr(cusparseHandle_t, int, int, cusparseMatDescr_t, const T *, int,    \
                                          const int *, T *, int *, int *);                                   \
  cusparseStatus_t cusparse##L##dense2csc(cusparseHandle_t, int, int, cusparseMatDescr_t, const T *, int,    \
                                          const int *, T *, int *, int *);                                   \
  cusparseStatus_t cusparse##L##csr2dense(cusparseHandle_t, int, int, cusparseMatDescr_t, const T *,         \
                                          const int *, const int *, T *, int);                               \
  cusparseStatus_t cusparse##L##csc2dense(cusparseHandle_t, int, int, cusparseMatDescr_t, const T *,         \
                                          const int *, const int *, T *, int);                               \
  cusparseStatus_t cusparse##L##gemmi(cusparseHandle_t, int, int, int, int, const T *, const T *, int,       \
                                      const T *, const int *, const int *, const T *, T *, int);             \
  cusparseStatus_t cusparse##L##csrsv2_bufferSize(cusparseHandle_t, cusparseOperation_t, int, int,           \
                                                  cusparseMatDescr_t, T *, const int *, const int *,         \
                                                  csrsv2Info_t, int *);                                      \
  cusparseStatus_t cusparse##L##csrsv2_bufferSizeExt(cusparseHandle_t, cusparseOperation_t, int, int,        \
                                                     cusparseMatDescr_t, T *, const int *, const int *,      \
                                                     csrsv2Info_t, size_t *);                                \
  cusparseStatus_t cusparse##L##csrsv2_analysis(cusparseHandle_t, cusparseOperation_t, int, int,             \
                                                cusparseMatDescr_t, const T *, const int *, const int *,     \
                                                csrsv2Info_t, cusparseSolvePolicy_t, void *);                \
  cusparseStatus_t cusparse##L##csrsv2_solve(cusparseHandle_t, cusparseOperation_t, int, int, const T *,     \
                                             cusparseMatDescr_t, const T *, const int *, const int *,        \
                                             csrsv2Info_t, const T *, T *, cusparseSolvePolicy_t, void *);   \
  cusparseStatus_t cusparse##L##csrsm2_bufferSizeExt(                                                        \
      cusparseHandle_t, int, cusparseOperation_t, cusparseOperation_t, int, int, int, const T *,             \
      cusparseMatDescr_t, const T *, const int *, const int *, const T *, int, csrsm2Info_t,                 \
      cusparseSolvePolicy_t, size_t *);                                                                      \
  cusparseStatus_t cusparse##L##csrsm2_analysis(                                                             \
      cusparseHandle_t, int, cusparseOperation_t, cusparseOperation_t, int, int, int, const T *,             \
      cusparseMatDescr_t, const T *, const int *, const int *, const T *, int, csrsm2Info_t,                 \
      cusparseSolvePolicy_t, void *);                                                                        \
  cusparseStatus_t cusparse##L##csrsm2_solve(cusparseHandle_t, int, cusparseOperation_t,                     \
                                             cusparseOperation_t, int, int, int, const T *,                  \
                                             cusparseMatDescr_t, const T *, const int *, const int *, T *,   \
                                             int, csrsm2Info_t, cusparseSolvePolicy_t, void *);              \
  cusparseStatus_t cusparse##L##csrgemm2_bufferSizeExt(                                                      \
      cusparseHandle_t, int, int, int, const T *, cusparseMatDescr_t, int, const int *, const int *,         \
      cusparseMatDescr_t, int, const int *, const int *, const T *, cusparseMatDescr_t, int, const int *,    \
      const int *, csrgemm2Info_t, size_t *);                                                                \
  cusparseStatus_t cusparse##L##csrgemm2(cusparseHandle_t, int, int, int, const T *, cusparseMatDescr_t,     \
                                         int, const T *, const int *, const int *, cusparseMatDescr_t, int,  \
                                         const T *, const int *, const int *, const T *, cusparseMatDescr_t, \
                                         int, const T *, const int *, const int *, cusparseMatDescr_t, T *,  \
                                         const int *, int *, csrgemm2Info_t, void *);
__SCALEPY_OLDER_SPARSE(S, float)
__SCALEPY_OLDER_SPARSE(D, double)
__SCALEPY_OLDER_SPARSE(C, cuComplex)
__SCALEPY_OLDER_SPARSE(Z, cuDoubleComplex)
#undef __SCALEPY_OLDER_SPARSE

__SCALEPY_END_C

#endif
