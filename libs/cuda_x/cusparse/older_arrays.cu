// CUDA 11's routines on plain arrays: sparse vectors, conversions from and to dense matrices, and gemmi.
#include <numeric>

#include "cuda_x/common/numbers.h"
#include "cuda_x/cusparse/older.h"

namespace scalepy::cuda_x::cusparse::older {
namespace {

template <class T> Scalar<T> scalar(Handle handle, const T *pointer) {
  return Scalar<T>::at(pointer, pointer_mode_of(handle) == CUSPARSE_POINTER_MODE_DEVICE);
}

// Calls `body` with each entry of the sparse vector x, and the element of y in its place.
template <class X, class Y, class Body>
void for_each_pair(Handle handle, int count, X *x, const int *indices, Y *y, int base, Body body) {
  const cudaStream_t stream = stream_of(handle);
  require(count >= 0 && unsigned(base) <= CUSPARSE_INDEX_BASE_ONE);
  require(count == 0 || (x && indices && y));
  for_each(stream, count, [=] __device__(int slot) { body(x[slot], y[indices[slot] - base]); });
}

template <class T>
void add(Handle handle, int count, const T *alpha, const T *x, const int *indices, T *y, int base) {
  for_each_pair(handle, count, x, indices, y, base,
                [scale = scalar(handle, alpha)]
                __device__(T entry, T &element) { element = element + scale.get() * entry; });
}

template <class T> void gather(Handle handle, int count, const T *y, T *x, const int *indices, int base) {
  for_each_pair(handle, count, x, indices, y, base, [] __device__(T &entry, T element) { entry = element; });
}

template <class T> void gather_and_clear(Handle handle, int count, T *y, T *x, const int *indices, int base) {
  for_each_pair(handle, count, x, indices, y, base, [] __device__(T &entry, T &element) {
    entry = element;
    element = {};
  });
}

template <class T> void scatter(Handle handle, int count, const T *x, const int *indices, T *y, int base) {
  for_each_pair(handle, count, x, indices, y, base, [] __device__(T entry, T &element) { element = entry; });
}

template <class T>
void rotate(Handle handle, int count, T *x, const int *indices, T *y, const T *cosine, const T *sine,
            int base) {
  const Scalar<T> c = scalar(handle, cosine), s = scalar(handle, sine);
  for_each_pair(handle, count, x, indices, y, base, [=] __device__(T &entry, T &element) {
    const T first = entry, second = element;
    entry = c.get() * first + s.get() * second;
    element = c.get() * second - s.get() * first;
  });
}

// A column-major matrix, seen as its rows for CSR or as its columns for CSC.
struct Lines {
  static Lines of(bool are_rows, int rows, int columns, int leading) {
    require(rows >= 0 && columns >= 0 && leading >= rows);
    return are_rows ? Lines{rows, columns, 1, leading} : Lines{columns, rows, leading, 1};
  }
  __device__ int64_t place(int line, int index) const { return line * line_step + index * index_step; }

  int count, length;
  int64_t line_step, index_step;
};

template <class T>
void compress_lines(Handle handle, Lines lines, int base, const T *dense, const int *counts, T *values,
                    int *offsets, int *indices) {
  const cudaStream_t stream = stream_of(handle);
  if (lines.count == 0 || lines.length == 0) return;
  require(dense && counts && offsets);
  std::vector<int> starts(size_t(lines.count) + 1, base);
  copy_now(stream, &starts[1], counts, lines.count * sizeof(int));
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  copy_now(stream, offsets, starts.data(), starts.size() * sizeof(int));
  for_each(stream, lines.count, [=] __device__(int line) {
    int slot = offsets[line] - base;
    for (int index = 0; index < lines.length && slot < offsets[line + 1] - base; ++index) {
      const T value = dense[lines.place(line, index)];
      if (is_zero(value)) continue;
      values[slot] = value;
      indices[slot++] = index + base;
    }
  });
}

template <class T>
void expand_lines(Handle handle, Lines lines, int base, const T *values, const int *offsets,
                  const int *indices, T *dense) {
  const cudaStream_t stream = stream_of(handle);
  if (lines.count == 0 || lines.length == 0) return;
  require(dense && offsets);
  for_each(stream, lines.count, [=] __device__(int line) {
    for (int index = 0; index < lines.length; ++index) dense[lines.place(line, index)] = {};
    for (int slot = offsets[line] - base; slot < offsets[line + 1] - base; ++slot)
      dense[lines.place(line, indices[slot] - base)] = values[slot];
  });
}

// CSR's functions take the offsets before the indices, and CSC's after them.
template <class T>
void dense_to_csr(Handle handle, int rows, int columns, cusparseMatDescr_t description, const T *dense,
                  int leading, const int *counts, T *values, int *offsets, int *indices) {
  compress_lines(handle, Lines::of(true, rows, columns, leading), base_of(description), dense, counts, values,
                 offsets, indices);
}

template <class T>
void dense_to_csc(Handle handle, int rows, int columns, cusparseMatDescr_t description, const T *dense,
                  int leading, const int *counts, T *values, int *indices, int *offsets) {
  compress_lines(handle, Lines::of(false, rows, columns, leading), base_of(description), dense, counts,
                 values, offsets, indices);
}

template <class T>
void csr_to_dense(Handle handle, int rows, int columns, cusparseMatDescr_t description, const T *values,
                  const int *offsets, const int *indices, T *dense, int leading) {
  expand_lines(handle, Lines::of(true, rows, columns, leading), base_of(description), values, offsets,
               indices, dense);
}

template <class T>
void csc_to_dense(Handle handle, int rows, int columns, cusparseMatDescr_t description, const T *values,
                  const int *indices, const int *offsets, T *dense, int leading) {
  expand_lines(handle, Lines::of(false, rows, columns, leading), base_of(description), values, offsets,
               indices, dense);
}

template <class T>
void dense_times_csc(Handle handle, int m, int n, int k, int count, const T *alpha, const T *a, int lda,
                     const T *values, const int *offsets, const int *indices, const T *beta, T *c, int ldc) {
  const Scalar<T> scale = scalar(handle, alpha), kept = scalar(handle, beta);
  require(m >= 0 && n >= 0 && k >= 0 && count >= 0 && lda >= m && ldc >= m);
  for_each(stream_of(handle), size_t(m) * n, [=] __device__(int64_t place) {
    const int64_t row = place % m, column = place / m;
    T sum = {};
    for (int slot = offsets[column]; slot < offsets[column + 1]; ++slot)
      sum = sum + a[row + int64_t(indices[slot]) * lda] * values[slot];
    T &result = c[row + column * ldc];
    result = is_zero(kept.get()) ? scale.get() * sum : scale.get() * sum + kept.get() * result;
  });
}

}  // namespace
}  // namespace scalepy::cuda_x::cusparse::older
