// Needleman-Wunsch alignment of two sequences. Tiles on one anti-diagonal of the score matrix share a
// launch, and each tile is swept by anti-diagonals in shared memory.
// Usage: nw LENGTH

#include "workload.cuh"

constexpr int kTile = 16;
constexpr int kLetters = 20;

__host__ __device__ inline int best_score(int diagonal, int left, int above, int similarity, int penalty) {
  int match = diagonal + similarity;
  int gap = (left > above ? left : above) - penalty;
  return match > gap ? match : gap;
}

// The scores have one row and one column more than the similarities, for the empty prefixes.
__global__ void fill_tiles(const int *similarity, int *scores, int length, int penalty, int diagonal,
                           int first_column) {
  __shared__ int score[kTile + 1][kTile + 1];
  __shared__ int similar[kTile][kTile];
  int x = threadIdx.x, pitch = length + 1;
  int left = (first_column + blockIdx.x) * kTile, top = diagonal * kTile - left;
  int *corner = scores + top * pitch + left;
  for (int y = 0; y < kTile; y++) similar[y][x] = similarity[(top + y) * length + left + x];
  if (x == 0) score[0][0] = corner[0];
  score[0][x + 1] = corner[x + 1];
  score[x + 1][0] = corner[(x + 1) * pitch];
  __syncthreads();
  for (int sweep = 0; sweep < 2 * kTile - 1; sweep++) {
    int y = sweep - x;
    if (y >= 0 && y < kTile) {
      score[y + 1][x + 1] = best_score(score[y][x], score[y + 1][x], score[y][x + 1], similar[y][x], penalty);
    }
    __syncthreads();
  }
  for (int y = 1; y <= kTile; y++) corner[y * pitch + x + 1] = score[y][x + 1];
}

static void align(const HostArray<int> &similarity, HostArray<int> &scores, int length, int penalty) {
  DeviceArray<int> device_similarity(similarity), device_scores(scores);
  int tiles = length / kTile;
  for (int diagonal = 0; diagonal < 2 * tiles - 1; diagonal++) {
    int first = max(0, diagonal - tiles + 1), last = min(diagonal, tiles - 1);
    fill_tiles<<<last - first + 1, kTile>>>(device_similarity, device_scores, length, penalty, diagonal,
                                            first);
  }
  device_scores.download(scores);
}

static void generate_similarity(int *similarity, int length) {
  Random random;
  int table[kLetters][kLetters];
  for (int i = 0; i < kLetters; i++) {
    for (int j = 0; j < i; j++) table[i][j] = table[j][i] = random.below(8) - 4;
    table[i][i] = 4 + random.below(8);
  }
  HostArray<int> across(length);
  for (int x = 0; x < length; x++) across[x] = random.below(kLetters);
  for (int y = 0; y < length; y++) {
    const int *row = table[random.below(kLetters)];
    for (int x = 0; x < length; x++) similarity[y * length + x] = row[across[x]];
  }
}

int main(int argc, char **argv) {
  int length = Arguments(argc, argv).next("length", kTile);
  int pitch = length + 1, penalty = 10;
  HostArray<int> similarity((size_t)length * length), scores((size_t)pitch * pitch);
  generate_similarity(similarity, length);
  for (int i = 0; i <= length; i++) scores[i] = scores[i * pitch] = -i * penalty;

  align(similarity, scores, length, penalty);

  // Right borders, and the recurrence holding in every other cell, leave only one possible matrix.
  Verdict verdict;
  for (int y = 0; y <= length; y++) {
    for (int x = 0; x <= length; x++) {
      int cell = y * pitch + x;
      int expected = x == 0 || y == 0
                         ? -(x + y) * penalty
                         : best_score(scores[cell - pitch - 1], scores[cell - 1], scores[cell - pitch],
                                      similarity[(y - 1) * length + x - 1], penalty);
      verdict.expect("score", cell, scores[cell], expected);
    }
  }
  return verdict.finish();
}
