// Input shared by the two dense solvers.
#pragma once

#include "workload.cuh"

// The diagonal is large enough to need no pivoting, yet small enough that one lost update shows.
inline void generate_matrix(HostArray<float> &matrix, int size, Random &random) {
  matrix.randomise(random, -1, 1);
  for (int i = 0; i < size; i++) matrix[i * size + i] += 2 * sqrtf((float)size);
}

template <typename T> double dot(const float *row, const T *vector, int begin, int end) {
  double sum = 0;
  for (int i = begin; i < end; i++) sum += (double)row[i] * vector[i];
  return sum;
}
