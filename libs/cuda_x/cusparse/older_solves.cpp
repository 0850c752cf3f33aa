// CUDA 11's csrsv2 and csrsm2, which are bsrsv2 and bsrsm2 on blocks of one element.
#include "cuda_x/cusparse/older.h"

namespace scalepy::cuda_x::cusparse::older {
namespace {

constexpr cusparseDirection_t by_rows = CUSPARSE_DIRECTION_ROW;
constexpr int block = 1;

bsrsv2Info_t blocked(csrsv2Info_t info) { return reinterpret_cast<bsrsv2Info_t>(info); }
bsrsm2Info_t blocked(csrsm2Info_t info) { return reinterpret_cast<bsrsm2Info_t>(info); }

template <auto Create, class Info> void create_info(Info *info) {
  decltype(blocked(given(info))) created;
  ok(Create(&created));
  given(info) = reinterpret_cast<Info>(created);
}

template <auto Destroy, class Info> void destroy_info(Info info) { ok(Destroy(blocked(info))); }

template <auto Find, class Info> void find_pivot(Handle handle, Info info, int *position) {
  ok(Find(handle, blocked(info), position));
}

template <auto Measure, class T, class Size>
void measure_for_vector(Handle handle, Operation operation, int rows, int count,
                        cusparseMatDescr_t description, T *values, const int *offsets, const int *indices,
                        csrsv2Info_t info, Size *bytes) {
  int needed;
  ok(Measure(handle, by_rows, operation, rows, count, description, values, offsets, indices, block,
             blocked(info), &needed));
  given(bytes) = needed;
}

template <auto Analyse, class T>
void analyse_for_vector(Handle handle, Operation operation, int rows, int count,
                        cusparseMatDescr_t description, const T *values, const int *offsets,
                        const int *indices, csrsv2Info_t info, cusparseSolvePolicy_t policy, void *buffer) {
  ok(Analyse(handle, by_rows, operation, rows, count, description, values, offsets, indices, block,
             blocked(info), policy, buffer));
}

template <auto Solve, class T>
void solve_for_vector(Handle handle, Operation operation, int rows, int count, const T *alpha,
                      cusparseMatDescr_t description, const T *values, const int *offsets, const int *indices,
                      csrsv2Info_t info, const T *b, T *x, cusparseSolvePolicy_t policy, void *buffer) {
  ok(Solve(handle, by_rows, operation, rows, count, alpha, description, values, offsets, indices, block,
           blocked(info), b, x, policy, buffer));
}

template <auto Measure, class T>
void measure_for_matrix(Handle handle, int, Operation a_operation, Operation b_operation, int rows,
                        int columns, int count, const T *, cusparseMatDescr_t description, const T *values,
                        const int *offsets, const int *indices, const T *, int, csrsm2Info_t info,
                        cusparseSolvePolicy_t, size_t *bytes) {
  int needed;
  ok(Measure(handle, by_rows, a_operation, b_operation, rows, columns, count, description,
             const_cast<T *>(values), offsets, indices, block, blocked(info), &needed));
  given(bytes) = needed;
}

template <auto Analyse, class T>
void analyse_for_matrix(Handle handle, int, Operation a_operation, Operation b_operation, int rows,
                        int columns, int count, const T *, cusparseMatDescr_t description, const T *values,
                        const int *offsets, const int *indices, const T *, int, csrsm2Info_t info,
                        cusparseSolvePolicy_t policy, void *buffer) {
  ok(Analyse(handle, by_rows, a_operation, b_operation, rows, columns, count, description, values, offsets,
             indices, block, blocked(info), policy, buffer));
}

template <auto Solve, class T>
void solve_for_matrix(Handle handle, int, Operation a_operation, Operation b_operation, int rows, int columns,
                      int count, const T *alpha, cusparseMatDescr_t description, const T *values,
                      const int *offsets, const int *indices, T *b, int leading, csrsm2Info_t info,
                      cusparseSolvePolicy_t policy, void *buffer) {
  ok(Solve(handle, by_rows, a_operation, b_operation, rows, columns, count, alpha, description, values,
           offsets, indices, block, blocked(info), b, leading, b, leading, policy, buffer));
}

}  // namespace
}  // namespace scalepy::cuda_x::cusparse::older
