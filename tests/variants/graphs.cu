// Launches one kernel through graphs that are made and changed in each way, and prints what it leaves.
#include <cstdio>
#include <cstdlib>
#include <string>

#define CHECK(call) \
  if (const cudaError_t status = (call)) fprintf(stderr, "line %d: error %d\n", __LINE__, status), exit(1)

constexpr int blocks = 3, threads = 256, length = blocks * threads, arrays = 4;

// Its variant has smaller blocks, and more of them.
extern "C" __global__ void stir(unsigned *to, const unsigned *from, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int round = 0; round < rounds; round++) to[i] = to[i] * 3 + from[(i + round) % length] + i;
}

unsigned *memory[arrays + 1];
cudaStream_t stream;

struct Launch {
  unsigned *to, *from = memory[arrays];
  int rounds;
  void *arguments[3] = {&to, &from, &rounds};
  cudaKernelNodeParams node = {(void *)stir, blocks, threads, 0, arguments, nullptr};

  Launch(int array, int rounds) : to(memory[array]), rounds(rounds) {}
  operator const cudaKernelNodeParams *() const { return &node; }
};

// Nothing tells its nodes apart but their order.
cudaGraph_t side_by_side(cudaGraphNode_t *nodes, int rounds) {
  cudaGraph_t graph;
  CHECK(cudaGraphCreate(&graph, 0));
  for (int array = 0; array < arrays; array++)
    CHECK(cudaGraphAddKernelNode(&nodes[array], graph, nullptr, 0, Launch(array, rounds)));
  return graph;
}

cudaGraph_t captured(const std::string &how) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeCooperative};
  attribute.val.cooperative = how == "cooperative";
  const cudaLaunchConfig_t shape{blocks, threads, 0, stream, &attribute, 1};
  cudaGraph_t graph;
  void *spare;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  if (how == "allocating") CHECK(cudaMallocAsync(&spare, 64, stream));
  for (int array = 0; array < arrays; array++)
    CHECK(cudaLaunchKernelEx(&shape, stir, memory[array], memory[(array + 1) % arrays], 5));
  if (how == "allocating") CHECK(cudaFreeAsync(spare, stream));
  CHECK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

cudaGraphExec_t executable_for(const std::string &how) {
  cudaGraphNode_t nodes[arrays], others[arrays];
  const bool is_captured = how == "captured" || how == "cooperative" || how == "allocating";
  cudaGraph_t graph = is_captured ? captured(how) : side_by_side(nodes, how == "other" ? 6 : 5);
  if (how == "child") {
    const cudaGraph_t child = graph;
    CHECK(cudaGraphCreate(&graph, 0));
    CHECK(cudaGraphAddChildGraphNode(others, graph, nullptr, 0, child));
  }
  cudaKernelNodeParams before{}, after{};
  if (how == "read") CHECK(cudaGraphKernelNodeGetParams(nodes[1], &before));
  cudaGraphExec_t executable;
  CHECK(cudaGraphInstantiate(&executable, graph));
  if (how == "read") {
    CHECK(cudaGraphKernelNodeGetParams(nodes[1], &after));
    printf("%d %d %u\n", after.func == stir, after.kernelParams == before.kernelParams, after.gridDim.x);
  }
  if (how == "disabled") CHECK(cudaGraphNodeSetEnabled(executable, nodes[2], false));
  const int updates = how == "restless" ? 300 : how == "updated" || how == "outdated" || how == "disabled";
  for (int count = 0; count < updates; count++) {
    const cudaGraph_t next = side_by_side(others, how == "outdated" ? 6 : 5);
    cudaGraphExecUpdateResultInfo outcome;
    CHECK(cudaGraphExecUpdate(executable, next, &outcome));
    CHECK(cudaGraphDestroy(next));
  }
  if (how == "set" || how == "updated")
    CHECK(cudaGraphExecKernelNodeSetParams(executable, nodes[1], Launch(1, 2)));
  return executable;
}

int main(int, char **arguments) {
  CHECK(cudaStreamCreate(&stream));
  for (unsigned *&array : memory) {
    CHECK(cudaMalloc(&array, length * sizeof *array));
    CHECK(cudaMemset(array, 1 + (&array - memory), length * sizeof *array));
  }
  CHECK(cudaGraphLaunch(executable_for(arguments[1]), stream));
  for (unsigned *array : memory) {
    unsigned values[length], digest = 0;
    CHECK(cudaMemcpy(values, array, sizeof values, cudaMemcpyDeviceToHost));
    for (const unsigned value : values) digest = digest * 31 + value;
    printf("%08x\n", digest);
  }
}
