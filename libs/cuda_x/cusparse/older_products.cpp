// CUDA 11's products, on the generic routines.
#include <algorithm>
#include <optional>

#include "cuda_x/common/data_types.h"
#include "cuda_x/cusparse/older.h"

// Which terms of alpha * A * B + beta * D there are. Only the question for the buffer's size says so.
struct csrgemm2Info {
  bool has_product = true, has_addend = true;
};

namespace scalepy::cuda_x::cusparse::older {
namespace {

template <class T> using Owned = std::shared_ptr<T>;

template <class T> struct Csr {
  cusparseMatDescr_t description;
  int count;
  const T *values;
  const int *offsets, *indices;
};

template <class T>
Owned<cusparseSpMatDescr> generic(const Csr<T> &a, int rows, int columns, cudaDataType type = data_type<T>) {
  cusparseSpMatDescr_t matrix;
  ok(cusparseCreateCsr(&matrix, rows, columns, a.count, const_cast<int *>(a.offsets),
                       const_cast<int *>(a.indices), const_cast<T *>(a.values), CUSPARSE_INDEX_32I,
                       CUSPARSE_INDEX_32I, base_of(a.description), type));
  return {matrix, cusparseDestroySpMat};
}

Owned<cusparseDnVecDescr> generic(const void *values, int size, cudaDataType type) {
  cusparseDnVecDescr_t vector;
  ok(cusparseCreateDnVec(&vector, size, const_cast<void *>(values), type));
  return {vector, cusparseDestroyDnVec};
}

template <class... Arguments> void measure(Handle handle, Arguments... arguments) {
  stream_of(handle);
  given(std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...))) = token_bytes;
}

void copy_description(cusparseMatDescr_t target, cusparseMatDescr_t source) {
  require(target && source);
  ok(cusparseSetMatType(target, cusparseGetMatType(source)));
  ok(cusparseSetMatFillMode(target, cusparseGetMatFillMode(source)));
  ok(cusparseSetMatDiagType(target, cusparseGetMatDiagType(source)));
  ok(cusparseSetMatIndexBase(target, cusparseGetMatIndexBase(source)));
}

template <auto Sample, class Buffer>
void sample(Handle handle, Operation a_operation, Operation b_operation, const void *alpha,
            cusparseDnMatDescr_t a, cusparseDnMatDescr_t b, const void *beta, cusparseSpMatDescr_t c,
            cudaDataType compute, Buffer *buffer) {
  ok(Sample(handle, a_operation, b_operation, alpha, a, b, beta, c, compute, CUSPARSE_SDDMM_ALG_DEFAULT,
            buffer));
}

void times_vector(Handle handle, cusparseAlgMode_t, Operation operation, int rows, int columns, int count,
                  const void *alpha, cudaDataType alpha_type, cusparseMatDescr_t description,
                  const void *values, cudaDataType a_type, const int *offsets, const int *indices,
                  const void *x, cudaDataType x_type, const void *beta, cudaDataType beta_type, void *y,
                  cudaDataType y_type, cudaDataType compute, void *) {
  require(alpha_type == compute && beta_type == compute, Problem::not_supported);
  const auto a = generic(Csr{description, count, values, offsets, indices}, rows, columns, a_type);
  const auto input = generic(x, operation == plain ? columns : rows, x_type);
  const auto output = generic(y, operation == plain ? rows : columns, y_type);
  const auto call = [&](auto function, auto *last) {
    ok(function(handle, operation, alpha, a.get(), input.get(), beta, output.get(), compute,
                CUSPARSE_SPMV_ALG_DEFAULT, last));
  };
  size_t bytes;
  call(cusparseSpMV_bufferSize, &bytes);
  call(cusparseSpMV, Scratch<char>(bytes + 1, stream_of(handle)).data());
}

// While this lives, scalars and counts are on the host.
class HostPointers {
 public:
  explicit HostPointers(Handle handle) : handle_(handle), before_(pointer_mode_of(handle)) {
    ok(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));
  }
  ~HostPointers() { cusparseSetPointerMode(handle_, before_); }

 private:
  Handle handle_;
  cusparsePointerMode_t before_;
};

// One term of csrgemm2's sum, in memory of its own. It has no entries until it is given a product.
template <class T> class Term {
 public:
  Term(Handle handle, int rows, int columns)
      : handle_(handle),
        stream_(stream_of(handle)),
        rows_(rows),
        columns_(columns),
        offsets_(size_t(rows) + 1, stream_) {
    cusparseMatDescr_t description;
    ok(cusparseCreateMatDescr(&description));
    description_ = {description, cusparseDestroyMatDescr};
    check(cudaMemsetAsync(offsets_.data(), 0, (size_t(rows) + 1) * sizeof(int), stream_));
    make_room(0);
  }

  Csr<T> csr() const {
    return {description_.get(), count_, values_->data(), offsets_.data(), indices_->data()};
  }

  void multiply(const Csr<T> &left, const Csr<T> &right, int depth) {
    if (left.count == 0 || right.count == 0) return;
    const HostPointers on_host(handle_);
    ok(cusparseSetMatIndexBase(description_.get(), base_of(left.description)));
    const auto a = generic(left, rows_, depth), b = generic(right, depth, columns_),
               c = generic(csr(), rows_, columns_);
    cusparseSpGEMMDescr_t plan;
    ok(cusparseSpGEMM_createDescr(&plan));
    const Owned<cusparseSpGEMMDescr> owned(plan, cusparseSpGEMM_destroyDescr);
    const T one = {1}, zero = {};
    const auto call = [&](auto function, auto... rest) {
      ok(function(handle_, plain, plain, &one, a.get(), b.get(), &zero, c.get(), data_type<T>,
                  CUSPARSE_SPGEMM_DEFAULT, plan, rest...));
    };
    size_t bytes = 0;
    call(cusparseSpGEMM_workEstimation, &bytes, nullptr);
    const Scratch<char> estimate(bytes + 1, stream_);
    call(cusparseSpGEMM_workEstimation, &bytes, estimate.data());
    call(cusparseSpGEMM_compute, &bytes, nullptr);
    const Scratch<char> work(bytes + 1, stream_);
    call(cusparseSpGEMM_compute, &bytes, work.data());
    int64_t rows, columns, count;
    ok(cusparseSpMatGetSize(c.get(), &rows, &columns, &count));
    make_room(count);
    ok(cusparseCsrSetPointers(c.get(), offsets_.data(), indices_->data(), values_->data()));
    call(cusparseSpGEMM_copy);
  }

 private:
  void make_room(int count) {
    count_ = count;
    values_.emplace(size_t(count) + 1, stream_);
    indices_.emplace(size_t(count) + 1, stream_);
  }

  Handle handle_;
  cudaStream_t stream_;
  int rows_, columns_, count_;
  Owned<cusparseMatDescr> description_;
  Scratch<int> offsets_;
  std::optional<Scratch<T>> values_;
  std::optional<Scratch<int>> indices_;
};

// The work space of csrgeam2, with which it has counted the entries of a + b.
template <auto Measure, class T>
std::unique_ptr<Scratch<char>> count_sum(Handle handle, int rows, int columns, const Csr<T> &a,
                                         const Csr<T> &b, cusparseMatDescr_t c, int *offsets, int &count) {
  const HostPointers on_host(handle);
  const T one = {1};
  size_t bytes;
  ok(Measure(handle, rows, columns, &one, a.description, a.count, a.values, a.offsets, a.indices, &one,
             b.description, b.count, b.values, b.offsets, b.indices, c, nullptr, offsets, nullptr, &bytes));
  auto work = std::make_unique<Scratch<char>>(bytes + 1, stream_of(handle));
  ok(cusparseXcsrgeam2Nnz(handle, rows, columns, a.description, a.count, a.offsets, a.indices, b.description,
                          b.count, b.offsets, b.indices, c, offsets, &count, work->data()));
  return work;
}

template <class T>
void note_terms(Handle handle, int, int, int, const T *alpha, cusparseMatDescr_t, int, const int *,
                const int *, cusparseMatDescr_t, int, const int *, const int *, const T *beta,
                cusparseMatDescr_t, int, const int *, const int *, csrgemm2Info_t info, size_t *bytes) {
  measure(handle, bytes);
  require(alpha || beta);
  given(info) = {alpha != nullptr, beta != nullptr};
}

void count_product(Handle handle, int m, int n, int k, cusparseMatDescr_t a, int a_count,
                   const int *a_offsets, const int *a_indices, cusparseMatDescr_t b, int b_count,
                   const int *b_offsets, const int *b_indices, cusparseMatDescr_t d, int d_count,
                   const int *d_offsets, const int *d_indices, cusparseMatDescr_t c, int *c_offsets,
                   int *c_count, csrgemm2Info_t info, void *) {
  const cudaStream_t stream = stream_of(handle);
  require(std::min({m, n, k, a_count, b_count, d_count}) >= 0 && c_count && info);
  // The pattern does not depend on the values, which are not given.
  const size_t most = size_t(std::max({a_count, b_count, d_count})) + 1;
  const Scratch<float> zeros(most, stream);
  check(cudaMemsetAsync(zeros.data(), 0, most * sizeof(float), stream));
  Term<float> product(handle, m, n), nothing(handle, m, n);
  if (info->has_product)
    product.multiply({a, a_count, zeros.data(), a_offsets, a_indices},
                     {b, b_count, zeros.data(), b_offsets, b_indices}, k);
  const Csr addend =
      info->has_addend ? Csr<float>{d, d_count, zeros.data(), d_offsets, d_indices} : nothing.csr();
  int count;
  count_sum<cusparseScsrgeam2_bufferSizeExt>(handle, m, n, product.csr(), addend, c, c_offsets, count);
  copy_now(stream, c_count, &count, sizeof count);
}

template <auto Measure, auto Add, class T>
void add_product(Handle handle, int m, int n, int k, const T *alpha, cusparseMatDescr_t a, int a_count,
                 const T *a_values, const int *a_offsets, const int *a_indices, cusparseMatDescr_t b,
                 int b_count, const T *b_values, const int *b_offsets, const int *b_indices, const T *beta,
                 cusparseMatDescr_t d, int d_count, const T *d_values, const int *d_offsets,
                 const int *d_indices, cusparseMatDescr_t c, T *c_values, const int *, int *c_indices,
                 csrgemm2Info_t, void *) {
  require(std::min({m, n, k}) >= 0 && (alpha || beta));
  Term<T> product(handle, m, n), nothing(handle, m, n);
  if (alpha)
    product.multiply({a, a_count, a_values, a_offsets, a_indices},
                     {b, b_count, b_values, b_offsets, b_indices}, k);
  const Csr left = product.csr(),
            right = beta ? Csr<T>{d, d_count, d_values, d_offsets, d_indices} : nothing.csr();
  const Scratch<int> offsets(size_t(m) + 1, stream_of(handle));
  int count;
  const auto work = count_sum<Measure>(handle, m, n, left, right, c, offsets.data(), count);
  // A term without entries still needs a factor.
  ok(Add(handle, m, n, alpha ?: beta, left.description, left.count, left.values, left.offsets, left.indices,
         beta ?: alpha, right.description, right.count, right.values, right.offsets, right.indices, c,
         c_values, offsets.data(), c_indices, work->data()));
}

}  // namespace
}  // namespace scalepy::cuda_x::cusparse::older
