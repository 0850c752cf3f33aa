// Calls on both sides of each limit at which the runtime takes a faster way.
#include "check.h"

struct Shape {
  int width, depth;
};

__global__ void locate(int *cells, Shape shape) {
  const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  const unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const unsigned cell = block * blockDim.x * blockDim.y * blockDim.z + thread;
  cells[cell] += gridDim.x == shape.width && blockDim.z == shape.depth ? cell : 0;
}

// Merging blocks would change what these compute.
__global__ void share(int *cells, Shape) {
  __shared__ int first;
  if (threadIdx.x == 0) first = blockIdx.x * blockDim.x;
  __syncthreads();
  cells[blockIdx.x * blockDim.x + threadIdx.x] = first + threadIdx.x;
}
__global__ void vote(int *cells, Shape) {
  cells[blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x * __popc(__activemask()) + threadIdx.x;
}

void launch(void (*kernel)(int *, Shape), dim3 grid, dim3 block) {
  const int count = grid.x * grid.y * grid.z * block.x * block.y * block.z;
  int *cells = upload(Ints(count));
  kernel<<<grid, block>>>(cells, {int(grid.x), int(block.z)});
  EXPECT(fetch(cells, count) == counting(count));
  OK(cudaFree(cells));
}

void tiny_blocks() {
  for (const dim3 grid : {dim3(8191), dim3(8192), dim3(8209), dim3(90, 92), dim3(64, 128, 2)}) {
    for (const dim3 block : {dim3(1), dim3(3, 5), dim3(2, 2, 2)}) launch(locate, grid, block);
  }
  launch(locate, 8192, 64), launch(locate, 8192, 65), launch(share, 8192, 4), launch(vote, 8192, 4);

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaKernelNodeParams parameters;
  size_t count = 1;
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  locate<<<8192, 4, 0, stream>>>(nullptr, {});
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphGetNodes(graph, &node, &count));
  OK(cudaGraphKernelNodeGetParams(node, &parameters));
  EXPECT(parameters.gridDim.x == 8192 && parameters.blockDim.z == 1);
}

void large_copies() {
  for (const int count : {5000001, 131071, 131072, 131073, 1572864, 1572865}) {
    const Ints values = counting(count + 1, count);
    int *device = upload(values);
    Ints back(count + 2, -1), wanted = values;
    wanted.front() = -1, wanted.push_back(-1);
    append<<<1, 1>>>(device + count, 0);
    wanted[count] *= 10;
    OK(cudaMemcpy(back.data() + 1, device + 1, count * sizeof(int), cudaMemcpyDeviceToHost));
    EXPECT(back == wanted);
    FAILS(cudaMemcpy(back.data(), device + 1, back.size() * sizeof(int), cudaMemcpyDeviceToHost),
          cudaErrorInvalidValue);
    FAILS(cudaMemcpy(device, nullptr, count * sizeof(int), cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    OK(cudaFree(device));
  }
}

int main() {
  tiny_blocks(), large_copies();
  puts("done");
}
