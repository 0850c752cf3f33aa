// The products that have kernels of their own, in each layout, with whole tiles and with edges. Prints those
// that are wrong. Usage: large_products M N K
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

int m, n, k;

// Two matrices of small whole numbers. What lies between their columns must be neither read nor written.
template <class T> struct Batch {
  static constexpr float gap = 99;
  int rows, columns, leading, step;
  std::vector<T> values;
  T *data;

  Batch(int rows, int columns, int multiple)
      : rows(rows), columns(columns), leading((rows / multiple + 1) * multiple), step(leading * columns) {
    for (unsigned index = 0; index < 2 * step; ++index)
      values.push_back(T(index % leading < rows ? float((index + rows) * 2654435761u >> 30) - 1 : gap));
    cudaMalloc(&data, sizeof(T) * values.size());
    cudaMemcpy(data, values.data(), sizeof(T) * values.size(), cudaMemcpyHostToDevice);
  }
  ~Batch() { cudaFree(data); }

  std::vector<float> numbers() const { return {values.begin(), values.end()}; }
};

template <class T, class Result, class Sum>
void check(cublasHandle_t handle, cudaDataType type, cudaDataType result, int layouts, int multiple,
           int kept) {
  const int a_turns = layouts / 2, b_turns = layouts % 2;
  Batch<T> a(a_turns ? k : m, a_turns ? m : k, multiple), b(b_turns ? n : k, b_turns ? k : n, multiple);
  Batch<Result> c(m, n, multiple);
  const std::vector<float> left = a.numbers(), right = b.numbers();
  std::vector<float> wanted = c.numbers();
  for (int index = 0; index < 2 * m * n; ++index) {
    const int batch = index / (m * n), row = index % m, column = index / m % n;
    float &sum = wanted[batch * c.step + row + column * c.leading] *= kept;
    for (int inner = 0; inner < k; ++inner) {
      sum += 2 * left[batch * a.step + (a_turns ? inner + row * a.leading : row + inner * a.leading)] *
             right[batch * b.step + (b_turns ? column + inner * b.leading : inner + column * b.leading)];
    }
    sum = float(Result(sum));
  }
  const Sum alpha = 2, beta = kept;
  const int status = cublasGemmStridedBatchedEx(
      handle, cublasOperation_t(a_turns), cublasOperation_t(b_turns), m, n, k, &alpha, a.data, type,
      a.leading, a.step, b.data, type, b.leading, b.step, &beta, c.data, result, c.leading, c.step, 2,
      result == CUDA_R_32I ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  cudaMemcpy(c.values.data(), c.data, sizeof(Result) * c.values.size(), cudaMemcpyDeviceToHost);
  if (status || c.numbers() != wanted)
    printf("types %d and %d, layouts %d, multiple %d: status %d\n", type, result, layouts, multiple, status);
}

int main(int argc, char **argv) {
  cublasHandle_t handle;
  if (argc != 4 || cublasCreate(&handle)) return 1;
  m = atoi(argv[1]), n = atoi(argv[2]), k = atoi(argv[3]);
  for (int layouts = 0; layouts < 4; ++layouts) {
    check<float, float, float>(handle, CUDA_R_32F, CUDA_R_32F, layouts, 16, layouts);
    check<__half, __half, float>(handle, CUDA_R_16F, CUDA_R_16F, layouts, 16, layouts);
    check<__nv_bfloat16, float, float>(handle, CUDA_R_16BF, CUDA_R_32F, layouts, 16, layouts);
  }
  check<float, float, float>(handle, CUDA_R_32F, CUDA_R_32F, 0, 3, -1);
  check<__half, float, float>(handle, CUDA_R_16F, CUDA_R_32F, 0, 3, 0);
  check<__nv_bfloat16, __nv_bfloat16, float>(handle, CUDA_R_16BF, CUDA_R_16BF, 3, 3, -1);
  check<signed char, int, int>(handle, CUDA_R_8I, CUDA_R_32I, 2, 16, -1);
  puts("done");
}
