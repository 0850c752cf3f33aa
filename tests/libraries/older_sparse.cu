// flags: -std=c++17 -lcusparse
// CUDA 11's routines of cuSPARSE, against dense arithmetic on the host. Small integers keep every result
// exact.
#include <cusparse.h>

#include <algorithm>

#include "../programs/api/check.h"

using Doubles = std::vector<double>;
constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE,
                              transposed = CUSPARSE_OPERATION_TRANSPOSE;
constexpr cusparseSolvePolicy_t policy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;

cusparseHandle_t handle;
cusparseIndexBase_t base;
bool has_device_scalars;

template <class T> T *shared(const std::vector<T> &values) {
  T *copy;
  OK(cudaMallocManaged(&copy, (values.size() + 1) * sizeof(T)));
  std::copy(values.begin(), values.end(), copy);
  return copy;
}

template <class T> bool holds(const T *values, const std::vector<T> &expected) {
  OK(cudaDeviceSynchronize());
  return std::equal(expected.begin(), expected.end(), values);
}

template <class T> T *scalar(T value) { return has_device_scalars ? shared<T>({value}) : new T(value); }
void *buffer(size_t bytes) { return shared(std::vector<char>(bytes)); }

// Column-major.
struct Matrix {
  static Matrix filled(int rows, int columns, int seed) {
    Matrix matrix = {rows, columns, Doubles(rows * columns)};
    for (int place = 0; place < rows * columns; ++place)
      if ((place * place + seed) % 3 != 1) matrix.values[place] = 1 + (place + seed) % 4;
    return matrix;
  }
  double &at(int row, int column) { return values[row + column * rows]; }

  int rows, columns;
  Doubles values;
};

Matrix transpose(Matrix a) {
  Matrix result = {a.columns, a.rows, a.values};
  for (int row = 0; row < a.rows; ++row)
    for (int column = 0; column < a.columns; ++column) result.at(column, row) = a.at(row, column);
  return result;
}

Matrix product(double alpha, Matrix a, Matrix b, double beta, Matrix c) {
  for (int row = 0; row < c.rows; ++row) {
    for (int column = 0; column < c.columns; ++column) {
      c.at(row, column) *= beta;
      for (int inner = 0; inner < a.columns; ++inner)
        c.at(row, column) += alpha * a.at(row, inner) * b.at(inner, column);
    }
  }
  return c;
}

struct Csr {
  explicit Csr(Matrix dense, cusparseIndexBase_t first = base) : host_offsets{first} {
    for (int row = 0; row < dense.rows; ++row) {
      for (int column = 0; column < dense.columns; ++column) {
        if (dense.at(row, column) == 0) continue;
        host_values.push_back(dense.at(row, column));
        host_indices.push_back(column + first);
      }
      counts.push_back(host_values.size() + first - host_offsets.back());
      host_offsets.push_back(host_values.size() + first);
    }
    count = host_values.size();
    values = shared(host_values);
    offsets = shared(host_offsets);
    indices = shared(host_indices);
    OK(cusparseCreateMatDescr(&description));
    OK(cusparseSetMatIndexBase(description, first));
  }
  void clear() {
    std::fill_n(values, count, -1);
    std::fill_n(indices, count, -1);
    std::fill_n(offsets, host_offsets.size(), -1);
  }
  bool is_restored() const {
    return holds(values, host_values) && holds(offsets, host_offsets) && holds(indices, host_indices);
  }

  Doubles host_values;
  Ints host_offsets, host_indices, counts;
  cusparseMatDescr_t description;
  int count, *offsets, *indices;
  double *values;
};

void vectors() {
  double *x = shared<double>({10, 20}), *y = shared<double>({1, 2, 3, 4});
  const int *indices = shared<int>({1 + base, 3 + base});
  OK(cusparseDaxpyi(handle, 2, scalar(2.), x, indices, y, base));
  EXPECT(holds(y, {1, 22, 3, 44}));
  OK(cusparseDroti(handle, 2, x, indices, y, scalar(2.), scalar(1.), base));
  EXPECT(holds(x, {42, 84}) && holds(y, {1, 34, 3, 68}));
  OK(cusparseDgthr(handle, 1, y, x, indices, base));
  EXPECT(holds(x, {34, 84}));
  OK(cusparseDgthrz(handle, 2, y, x, indices, base));
  EXPECT(holds(x, {34, 68}) && holds(y, {1, 0, 3, 0}));
  OK(cusparseDsctr(handle, 2, x, indices, y, base));
  EXPECT(holds(y, {1, 34, 3, 68}));
  FAILS(cusparseDsctr(handle, -1, x, indices, y, base), CUSPARSE_STATUS_INVALID_VALUE);

  cuComplex *z = shared<cuComplex>({{}, {1, 1}});
  OK(cusparseCaxpyi(handle, 1, scalar(cuComplex{0, 2}), shared<cuComplex>({{3, 4}}), indices, z, base));
  EXPECT(holds(&z[1].x, {-7, 7}));
}

void conversions() {
  const Matrix a = Matrix::filled(5, 4, 0);
  Csr by_rows(a), by_columns(transpose(a));
  double *dense = shared(Doubles(20, -1)), *other = shared(Doubles(20, -1));
  OK(cusparseDcsr2dense(handle, 5, 4, by_rows.description, by_rows.values, by_rows.offsets, by_rows.indices,
                        dense, 5));
  OK(cusparseDcsc2dense(handle, 5, 4, by_columns.description, by_columns.values, by_columns.indices,
                        by_columns.offsets, other, 5));
  EXPECT(holds(dense, a.values) && holds(other, a.values));
  by_rows.clear();
  by_columns.clear();
  OK(cusparseDdense2csr(handle, 5, 4, by_rows.description, dense, 5, shared(by_rows.counts), by_rows.values,
                        by_rows.offsets, by_rows.indices));
  OK(cusparseDdense2csc(handle, 5, 4, by_columns.description, dense, 5, shared(by_columns.counts),
                        by_columns.values, by_columns.indices, by_columns.offsets));
  EXPECT(by_rows.is_restored() && by_columns.is_restored());

  cusparseMatDescr_t copy;
  OK(cusparseCreateMatDescr(&copy));
  OK(cusparseCopyMatDescr(copy, by_rows.description));
  EXPECT(cusparseGetMatIndexBase(copy) == base);
}

void dense_products() {
  const Matrix a = Matrix::filled(5, 4, 0), b = Matrix::filled(4, 3, 1), c = Matrix::filled(5, 3, 2);
  const Csr columns(transpose(b), CUSPARSE_INDEX_BASE_ZERO), rows(a);
  double *result = shared(c.values);
  OK(cusparseDgemmi(handle, 5, 3, 4, columns.count, scalar(2.), shared(a.values), 5, columns.values,
                    columns.offsets, columns.indices, scalar(3.), result, 5));
  EXPECT(holds(result, product(2, a, b, 3, c).values));

  const Matrix x = Matrix::filled(4, 1, 0), y = Matrix::filled(5, 1, 2);
  result = shared(y.values);
  const auto call = [&](auto function, auto *last) {
    OK(function(handle, CUSPARSE_ALG_MERGE_PATH, plain, 5, 4, rows.count, scalar(2.), CUDA_R_64F,
                rows.description, rows.values, CUDA_R_64F, rows.offsets, rows.indices, shared(x.values),
                CUDA_R_64F, scalar(3.), CUDA_R_64F, result, CUDA_R_64F, CUDA_R_64F, last));
  };
  size_t bytes;
  call(cusparseCsrmvEx_bufferSize, &bytes);
  call(cusparseCsrmvEx, buffer(bytes));
  EXPECT(holds(result, product(2, a, x, 3, y).values));
}

void sampled_product() {
  const Matrix a = Matrix::filled(5, 4, 0), b = Matrix::filled(4, 3, 1), c = Matrix::filled(5, 3, 2);
  const Csr pattern(c);
  cusparseDnMatDescr_t left, right;
  cusparseSpMatDescr_t result;
  OK(cusparseCreateDnMat(&left, 5, 4, 5, shared(a.values), CUDA_R_64F, CUSPARSE_ORDER_COL));
  OK(cusparseCreateDnMat(&right, 4, 3, 4, shared(b.values), CUDA_R_64F, CUSPARSE_ORDER_COL));
  OK(cusparseCreateCsr(&result, 5, 3, pattern.count, pattern.offsets, pattern.indices, pattern.values,
                       CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, base, CUDA_R_64F));
  size_t bytes;
  OK(cusparseConstrainedGeMM_bufferSize(handle, plain, plain, scalar(2.), left, right, scalar(3.), result,
                                        CUDA_R_64F, &bytes));
  OK(cusparseConstrainedGeMM(handle, plain, plain, scalar(2.), left, right, scalar(3.), result, CUDA_R_64F,
                             buffer(bytes)));
  Matrix expected = product(2, a, b, 3, c);
  for (size_t place = 0; place < c.values.size(); ++place) expected.values[place] *= c.values[place] != 0;
  EXPECT(holds(pattern.values, Csr(expected).host_values));
}

void sparse_product(double alpha, double beta) {
  const Matrix dense_a = Matrix::filled(5, 4, 0), dense_b = Matrix::filled(4, 3, 1),
               dense_d = Matrix::filled(5, 3, 2);
  const Csr a(dense_a), b(dense_b), d(dense_d);
  Csr c(product(alpha, dense_a, dense_b, beta, dense_d));
  c.clear();
  const double *first = alpha ? scalar(alpha) : nullptr, *second = beta ? scalar(beta) : nullptr;
  csrgemm2Info_t info;
  size_t bytes;
  int *count = scalar(0);
  OK(cusparseCreateCsrgemm2Info(&info));
  OK(cusparseDcsrgemm2_bufferSizeExt(handle, 5, 3, 4, first, a.description, a.count, a.offsets, a.indices,
                                     b.description, b.count, b.offsets, b.indices, second, d.description,
                                     d.count, d.offsets, d.indices, info, &bytes));
  void *work = buffer(bytes);
  OK(cusparseXcsrgemm2Nnz(handle, 5, 3, 4, a.description, a.count, a.offsets, a.indices, b.description,
                          b.count, b.offsets, b.indices, d.description, d.count, d.offsets, d.indices,
                          c.description, c.offsets, count, info, work));
  EXPECT(holds(count, {c.count}));
  OK(cusparseDcsrgemm2(handle, 5, 3, 4, first, a.description, a.count, a.values, a.offsets, a.indices,
                       b.description, b.count, b.values, b.offsets, b.indices, second, d.description, d.count,
                       d.values, d.offsets, d.indices, c.description, c.values, c.offsets, c.indices, info,
                       work));
  EXPECT(c.is_restored());
  OK(cusparseDestroyCsrgemm2Info(info));
}

Matrix lower_triangle() {
  Matrix a = Matrix::filled(5, 5, 0);
  for (int row = 0; row < 5; ++row)
    for (int column = row; column < 5; ++column) a.at(row, column) = row == column ? 2 : 0;
  return a;
}

void solve_for_vector(cusparseOperation_t operation) {
  const Matrix dense = lower_triangle(), x = Matrix::filled(5, 1, 2);
  const Matrix b = product(0.5, operation == plain ? dense : transpose(dense), x, 0, x);
  const Csr a(dense);
  csrsv2Info_t info;
  int bytes, *pivot = scalar(0);
  double *solution = shared(Doubles(5));
  OK(cusparseCreateCsrsv2Info(&info));
  OK(cusparseDcsrsv2_bufferSize(handle, operation, 5, a.count, a.description, a.values, a.offsets, a.indices,
                                info, &bytes));
  void *work = buffer(bytes);
  // Programs analyse before they factorise, so the values of that time must not count.
  OK(cusparseDcsrsv2_analysis(handle, operation, 5, a.count, a.description, shared(Doubles(a.count, 1)),
                              a.offsets, a.indices, info, policy, work));
  const auto solve = [&] {
    OK(cusparseDcsrsv2_solve(handle, operation, 5, a.count, scalar(2.), a.description, a.values, a.offsets,
                             a.indices, info, shared(b.values), solution, policy, work));
  };
  solve();
  EXPECT(holds(solution, x.values));
  OK(cusparseXcsrsv2_zeroPivot(handle, info, pivot));
  a.values[a.host_offsets[3] - base - 1] = 0;
  solve();
  FAILS(cusparseXcsrsv2_zeroPivot(handle, info, pivot), CUSPARSE_STATUS_ZERO_PIVOT);
  EXPECT(holds(pivot, {2 + base}));
  OK(cusparseDestroyCsrsv2Info(info));
}

void solve_for_matrix(cusparseOperation_t operation) {
  const Matrix dense = lower_triangle(), x = Matrix::filled(5, 3, 2), b = product(0.5, dense, x, 0, x);
  const auto stored = [&](Matrix matrix) { return operation == plain ? matrix : transpose(matrix); };
  const Csr a(dense);
  double *in_place = shared(stored(b).values);
  csrsm2Info_t info;
  OK(cusparseCreateCsrsm2Info(&info));
  const auto call = [&](auto function, auto *last) {
    OK(function(handle, 0, plain, operation, 5, 3, a.count, scalar(2.), a.description, a.values, a.offsets,
                a.indices, in_place, stored(b).rows, info, policy, last));
  };
  size_t bytes;
  call(cusparseDcsrsm2_bufferSizeExt, &bytes);
  void *work = buffer(bytes);
  call(cusparseDcsrsm2_analysis, work);
  call(cusparseDcsrsm2_solve, work);
  EXPECT(holds(in_place, stored(x).values));
  OK(cusparseXcsrsm2_zeroPivot(handle, info, scalar(0)));
  OK(cusparseDestroyCsrsm2Info(info));
}

int main() {
  OK(cusparseCreate(&handle));
  for (int variant = 0; variant < 4; ++variant) {
    base = cusparseIndexBase_t(variant % 2);
    has_device_scalars = variant / 2;
    OK(cusparseSetPointerMode(handle, cusparsePointerMode_t(has_device_scalars)));
    vectors();
    conversions();
    dense_products();
    sampled_product();
    sparse_product(2, 3);
    sparse_product(2, 0);
    sparse_product(0, 3);
    for (const cusparseOperation_t operation : {plain, transposed}) {
      solve_for_vector(operation);
      solve_for_matrix(operation);
    }
  }
  puts("done");
}
