// Breadth-first search of a random directed graph, level by level, with one thread for each node.
// Usage: bfs NODES

#include "workload.cuh"

constexpr int kBlock = 512;
constexpr int kMostEdges = 10;
constexpr int kUnreached = -1;

struct Node {
  int first_edge, edge_count;
};

__global__ void expand_frontier(const Node *nodes, const int *edges, bool *frontier, bool *discovered,
                                const bool *visited, int *level, int count) {
  int node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node >= count || !frontier[node]) return;
  frontier[node] = false;
  for (int i = 0; i < nodes[node].edge_count; i++) {
    int neighbour = edges[nodes[node].first_edge + i];
    if (!visited[neighbour]) {
      level[neighbour] = level[node] + 1;
      discovered[neighbour] = true;
    }
  }
}

__global__ void advance_frontier(bool *frontier, bool *discovered, bool *visited, bool *growing, int count) {
  int node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node >= count || !discovered[node]) return;
  discovered[node] = false;
  frontier[node] = true;
  visited[node] = true;
  *growing = true;
}

static void search_on_gpu(const HostArray<Node> &nodes, const HostArray<int> &edges, HostArray<int> &level) {
  int count = (int)nodes.size();
  HostArray<bool> start(count);
  start[0] = true;
  DeviceArray<Node> device_nodes(nodes);
  DeviceArray<int> device_edges(edges), device_level(level);
  DeviceArray<bool> frontier(start), visited(start), discovered(count), device_growing(1);
  discovered.clear();
  for (bool growing = true; growing;) {
    growing = false;
    device_growing.upload(&growing);
    int blocks = blocks_for(count, kBlock);
    expand_frontier<<<blocks, kBlock>>>(device_nodes, device_edges, frontier, discovered, visited,
                                        device_level, count);
    advance_frontier<<<blocks, kBlock>>>(frontier, discovered, visited, device_growing, count);
    device_growing.download(&growing);
  }
  device_level.download(level);
}

static void search_on_cpu(const Node *nodes, const int *edges, HostArray<int> &level) {
  HostArray<int> queue(level.size());
  for (int head = 0, tail = 1; head < tail; head++) {
    Node node = nodes[queue[head]];
    for (int i = 0; i < node.edge_count; i++) {
      int neighbour = edges[node.first_edge + i];
      if (level[neighbour] != kUnreached) continue;
      level[neighbour] = level[queue[head]] + 1;
      queue[tail++] = neighbour;
    }
  }
}

int main(int argc, char **argv) {
  int count = Arguments(argc, argv).next("nodes");
  Random random;
  HostArray<Node> nodes(count);
  HostArray<int> level(count);
  int edge_count = 0;
  for (int i = 0; i < count; i++) {
    nodes[i] = {edge_count, 2 + random.below(kMostEdges - 1)};
    edge_count += nodes[i].edge_count;
    level[i] = i == 0 ? 0 : kUnreached;
  }
  HostArray<int> edges(edge_count), expected(level);
  for (int i = 0; i < edge_count; i++) edges[i] = random.below(count);

  search_on_gpu(nodes, edges, level);

  search_on_cpu(nodes, edges, expected);
  Verdict verdict;
  for (int i = 0; i < count; i++) verdict.expect("level", i, level[i], expected[i]);
  return verdict.finish();
}
