#include "cuda_x/cublas/multiply.h"

#include "cuda_x/cublas/multiply_floats.h"
#include "cuda_x/cublas/multiply_narrow.h"

namespace scalepy::cuda_x::dense {
namespace {

template <class T> struct Product {
  int rows, columns, depth, batches;
  Factor alpha, beta;
  Matrix a, b, c;

  __device__ __noinline__ void finish(size_t batch, int row, int column, T sum) const {
    if (!stores(c, row, column)) return;
    const T scale = value_of<T>(alpha), kept = value_of<T>(beta), term = is_zero(scale) ? T{} : scale * sum;
    set<T, false>(c, batch, row, column,
                  is_zero(kept) ? term : term + kept * get<T, false>(c, batch, row, column));
  }
};

// A block of 16 by 16 threads computes a tile, each thread 4 by 4 elements. While one slab
// of the factors is multiplied from shared memory, the next is on its way into registers.
template <class T> __global__ __launch_bounds__(256) void multiply_tiles(Product<T> product) {
  constexpr int span = 4, tile = 16 * span, slab = 8, fetches = tile * slab / 256;
  __shared__ __align__(16) T slabs[2][slab][tile + 4];
  const int row_tiles = (product.rows + tile - 1) / tile;
  const int first[2] = {int(blockIdx.x % row_tiles) * tile, int(blockIdx.x / row_tiles) * tile};
  const int lane[2] = {int(threadIdx.x % 16) * 4, int(threadIdx.x / 16) * 4},
            extent[2] = {product.rows, product.columns};
  const bool along_depth[2] = {product.a.column_step == 1, product.b.row_step == 1};

  const auto for_each_fetch = [&](auto action) {
#pragma unroll
    for (int side = 0; side < 2; ++side) {
#pragma unroll
      for (int number = 0; number < fetches; ++number) {
        const unsigned index = threadIdx.x + 256 * number;
        action(side, number, along_depth[side] ? index / slab : index % tile,
               along_depth[side] ? index % slab : index / tile);
      }
    }
  };

  for (size_t batch = blockIdx.y; batch < size_t(product.batches); batch += gridDim.y) {
    T sums[span][span] = {}, fetched[2][fetches];
    const auto fetch = [&](int start) {
      for_each_fetch([&](int side, int number, int outer, int inner) {
        outer += first[side];
        inner += start;
        const Matrix &matrix = side ? product.b : product.a;
        const int row = side ? inner : outer, column = side ? outer : inner;
        const bool is_inside = outer < extent[side] && inner < product.depth;
        fetched[side][number] = is_inside ? get<T, false>(matrix, batch, row, column) : T{};
      });
    };
    fetch(0);
    for (int start = 0; start < product.depth; start += slab) {
      __syncthreads();
      for_each_fetch([&](int side, int number, int outer, int inner) {
        slabs[side][inner][outer] = fetched[side][number];
      });
      __syncthreads();
      fetch(start + slab);
#pragma unroll
      for (int inner = 0; inner < slab; ++inner) {
        T factors[2][span];
#pragma unroll
        for (int index = 0; index < 2 * span; ++index) {
          factors[index / span][index % span] = slabs[index / span][inner][lane[index / span] + index % span];
        }
#pragma unroll
        for (int index = 0; index < span * span; ++index) {
          T &sum = sums[index / span][index % span];
          sum = sum + factors[0][index % span] * factors[1][index / span];
        }
      }
    }
#pragma unroll
    for (int index = 0; index < span * span; ++index) {
      const int down = index % span, across = index / span;
      const int row = first[0] + lane[0] + down, column = first[1] + lane[1] + across;
      if (row < product.rows && column < product.columns)
        product.finish(batch, row, column, sums[across][down]);
    }
  }
}

// For a thin result, 32 threads share the sum of each element. They pass over what lies outside A's band.
template <class T> __global__ __launch_bounds__(256) void multiply_thin(Product<T> product) {
  __shared__ T parts[8][33];
  const Matrix &a = product.a;
  const bool along_depth = a.column_step == 1;
  const int part = along_depth ? threadIdx.x % 32 : threadIdx.x / 8;
  const int place = along_depth ? threadIdx.x / 32 : threadIdx.x % 8;
  const size_t element = size_t(blockIdx.x) * 8 + place;
  const int row = element % product.rows, column = element / product.rows;
  const long middle = row + a.first_row - a.first_column, width = max(a.below, a.above);
  const long first = max(0L, middle - width);
  const long end = column < product.columns ? min(long(product.depth), middle + width + 1) : 0;
  for (size_t batch = blockIdx.y; batch < size_t(product.batches); batch += gridDim.y) {
    T sum = {};
    for (long inner = first + part; inner < end; inner += 32) {
      // A triangle's zeros must not meet the infinities of B.
      if (a.symmetry != Symmetry::none || stores(a, row, inner))
        sum = sum + get<T, false>(a, batch, row, inner) * get<T, false>(product.b, batch, inner, column);
    }
    __syncthreads();
    parts[place][part] = sum;
    __syncthreads();
    if (part != 0 || column >= product.columns) continue;
    for (int other = 1; other < 32; ++other) sum = sum + parts[place][other];
    product.finish(batch, row, column, sum);
  }
}

// Whether all of it is stored, by rows or by columns.
bool is_plain(const Matrix &matrix) {
  return std::min(matrix.below, matrix.above) == Matrix::unlimited &&
         (matrix.row_step == 1 || matrix.column_step == 1);
}

// Returns whether there is a kernel that is made for the types and layouts.
template <class T> bool run_specialised(cudaStream_t stream, const Product<T> &product) {
  const auto &[rows, columns, depth, batches, alpha, beta, a, b, c] = product;
  if (depth == 0 || a.type != b.type || !is_plain(a) || !is_plain(b) || !is_plain(c)) return false;
  TiledProduct tiled = {alpha, beta, a.rebased(), b.transposed().rebased(), c.rebased()};
  if (c.row_step != 1) tiled = {alpha, beta, tiled.b, tiled.a, tiled.c.transposed()};
  const int size = min(rows, columns);
  if (a.type == CUDA_R_32F) {
    if (c.type != CUDA_R_32F || size <= 128) return false;
    multiply_floats(stream, tiled);
    return true;
  }
  const bool is_narrow = std::is_same_v<T, int> ? a.type == CUDA_R_8I : bytes_of(a.type) == 2;
  return is_narrow && size > 16 && (c.type == a.type || c.type == data_type<T>) &&
         multiply_narrow(stream, tiled);
}

template <class T> void run_product(cudaStream_t stream, Product<T> product) {
  require(serves<T>(product.a.type) && serves<T>(product.b.type) && serves<T>(product.c.type) &&
              product.c.type != CUDA_R_8I,
          Problem::not_supported);
  if (product.c.is_empty()) return;
  const auto run = [&](auto kernel, size_t blocks) {
    launch(kernel, dim3(blocks_for(blocks), min(product.batches, 65535)), 256, stream, product);
  };
  if (min(product.rows, product.columns) <= 4)
    return run(multiply_thin<T>, (size_t(product.rows) * product.columns + 7) / 8);
  if (run_specialised(stream, product)) return;
  run(multiply_tiles<T>, (product.rows + size_t{63}) / 64 * ((product.columns + 63) / 64));
}

}  // namespace

void multiply(cudaStream_t stream, Factor alpha, Matrix a, Matrix b, Factor beta, Matrix c,
              cudaDataType compute) {
  // The kernels count in ints, a tile past the end.
  require(std::max({c.rows, c.columns, a.columns, c.batches}) <= INT_MAX - 256, Problem::not_supported);
  const int depth = alpha.is(0) ? 0 : a.columns;  // the factors may then be null
  const auto run = [&]<class T>(T) {
    run_product<T>(stream, {int(c.rows), int(c.columns), depth, int(c.batches), alpha, beta, a, b, c});
  };
  compute == CUDA_R_32I ? run(0) : with_arithmetic(compute, run);
}

}  // namespace scalepy::cuda_x::dense
