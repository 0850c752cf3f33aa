// The cheapest path down a grid, moving straight or diagonally. Each launch advances several rows in
// shared memory, on strips that overlap by one column for each row.
// Usage: pathfinder COLUMNS ROWS

#include "workload.cuh"

constexpr int kBlock = 256;
constexpr int kRowsPerLaunch = 20;

__global__ void descend(const int *grid, const int *source, int *target, int columns, int first_row,
                        int rows) {
  __shared__ int strip[kBlock];
  int x = threadIdx.x;
  int column = blockIdx.x * (kBlock - 2 * rows) - rows + x;
  bool valid = column >= 0 && column < columns;
  int cost = valid ? source[column] : 0;
  int left = column > 0 ? x - 1 : x, right = column < columns - 1 ? x + 1 : x;
  for (int row = 0; row < rows; row++) {
    strip[x] = cost;
    __syncthreads();
    valid = valid && x > row && x < kBlock - 1 - row;
    if (valid) cost = min(cost, min(strip[left], strip[right])) + grid[(first_row + row) * columns + column];
    __syncthreads();
  }
  if (valid) target[column] = cost;
}

static void descend_on_gpu(const HostArray<int> &grid, int *costs, int columns, int rows) {
  DeviceArray<int> device_grid(grid), even(columns), odd(columns);
  even.clear();
  int launches = blocks_for(rows, kRowsPerLaunch);
  for (int launch = 0; launch < launches; launch++) {
    int first_row = launch * kRowsPerLaunch, now = min(kRowsPerLaunch, rows - first_row);
    descend<<<blocks_for(columns, kBlock - 2 * now), kBlock>>>(
        device_grid, launch % 2 ? odd : even, launch % 2 ? even : odd, columns, first_row, now);
  }
  (launches % 2 ? odd : even).download(costs);
}

static void descend_on_cpu(const int *grid, int *costs, int columns, int rows) {
  for (int row = 0; row < rows; row++) {
    int left = costs[0];
    for (int column = 0; column < columns; column++) {
      int above = costs[column], right = costs[min(column + 1, columns - 1)];
      costs[column] = min(above, min(left, right)) + grid[row * columns + column];
      left = above;
    }
  }
}

int main(int argc, char **argv) {
  Arguments arguments(argc, argv);
  int columns = arguments.next("columns"), rows = arguments.next("rows");
  Random random;
  HostArray<int> grid((size_t)columns * rows), costs(columns), expected(columns);
  for (size_t i = 0; i < grid.size(); i++) grid[i] = random.below(10);

  descend_on_gpu(grid, costs, columns, rows);

  descend_on_cpu(grid, expected, columns, rows);
  Verdict verdict;
  for (int i = 0; i < columns; i++) verdict.expect("cost", i, costs[i], expected[i]);
  return verdict.finish();
}
