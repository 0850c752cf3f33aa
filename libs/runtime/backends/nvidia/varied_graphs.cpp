#include "backends/nvidia/varied_graphs.h"

#include "backends/nvidia/varied_kernels.h"
#include "interface/backend.h"

namespace scalepy::nvidia {
namespace {

// Varying a graph costs as much as many launches of it gain, and some programs change theirs at each launch.
// So launches pay for it, and those of the first graphs are paid in advance.
constexpr int64_t price_in_launches = 64, first_graphs = 256;
constinit std::atomic<int64_t> savings = first_graphs * price_in_launches;

template <class Visit> void for_each_kernel(CUgraph graph, Visit &&visit) {
  size_t count = 0;
  check(plain().GraphGetNodes(graph, nullptr, &count));
  std::vector<CUgraphNode> nodes(count);
  if (count) check(plain().GraphGetNodes(graph, nodes.data(), &count));
  for (const CUgraphNode node : nodes) {
    CUgraphNodeType type;
    check(plain().GraphNodeGetType(node, &type));
    if (type == CU_GRAPH_NODE_TYPE_KERNEL) visit(node);
    if (type != CU_GRAPH_NODE_TYPE_GRAPH) continue;
    CUgraph child;
    check(plain().GraphChildGraphNodeGetGraph(node, &child));
    for_each_kernel(child, visit);
  }
}

bool has_free_blocks(CUgraphNode node) {
  CUkernelNodeAttrValue cooperation, cluster;
  check(plain().GraphKernelNodeGetAttribute(node, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &cooperation));
  check(plain().GraphKernelNodeGetAttribute(node, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, &cluster));
  return !cooperation.cooperative && !cluster.clusterDim.x;
}

CUDA_KERNEL_NODE_PARAMS launching(const Member &member, const CUlaunchConfig &given,
                                  CUDA_KERNEL_NODE_PARAMS launch) {
  const CUlaunchConfig shape = member.reshaped(given);
  launch.gridDimX = shape.gridDimX, launch.gridDimY = shape.gridDimY, launch.gridDimZ = shape.gridDimZ;
  launch.blockDimX = shape.blockDimX, launch.blockDimY = shape.blockDimY, launch.blockDimZ = shape.blockDimZ;
  launch.func = member.function;
  return launch;
}

// What the node is to launch instead, if anything. A launch that has no variant yet is noted.
std::optional<CUDA_KERNEL_NODE_PARAMS> better_launch(CUgraphNode node) {
  CUDA_KERNEL_NODE_PARAMS launch;
  check(plain().GraphKernelNodeGetParams(node, &launch));
  const auto varied = find_varied(launch.func);
  if (!varied || launch.extra || !has_free_blocks(node)) return {};
  CUlaunchConfig shape{};
  shape.gridDimX = launch.gridDimX, shape.gridDimY = launch.gridDimY, shape.gridDimZ = launch.gridDimZ;
  shape.blockDimX = launch.blockDimX, shape.blockDimY = launch.blockDimY, shape.blockDimZ = launch.blockDimZ;
  const LaunchWords words(shape, varied->kernel, launch.kernelParams);
  bool was_foreseen = false;
  for (const Team &team : varied->teams) {
    if (!always_fits(words.all(), *team.members[0].record)) continue;
    was_foreseen = true;
    if (threads_in(shape) > team.most_threads) continue;
    const Member &best = team.members[team.contest ? team.contest->best() : 0];
    return best.function == launch.func ? std::nullopt : std::optional(launching(best, shape, launch));
  }
  if (!was_foreseen) varied->module->specialization.note(varied->kernel, words.all(), Launched::in_graph);
  return {};
}

// Where a step fails the general kernels stay. The driver clones no graph that allocates memory, has
// conditions, or is changed by its kernels.
void vary(CUgraphExec executable, CUgraph graph) {
  if (savings < price_in_launches) return;
  savings -= price_in_launches;
  CUgraph clone = nullptr;
  attempt([&] {
    cuuint64_t flags;
    check(plain().GraphExecGetFlags(executable, &flags));
    if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) return;  // an update would undo its upload
    bool gains = false;
    for_each_kernel(graph, [&](CUgraphNode node) { gains |= better_launch(node).has_value(); });
    if (!gains) return;
    check(plain().GraphClone(&clone, graph));
    for_each_kernel(clone, [](CUgraphNode node) {
      if (const auto launch = better_launch(node)) check(plain().GraphKernelNodeSetParams(node, &*launch));
    });
    CUgraphExecUpdateResultInfo outcome;
    check(plain().GraphExecUpdate(executable, clone, &outcome));
  });
  if (clone) plain().GraphDestroy(clone);
}

CUresult instantiate(CUgraphExec *executable, CUgraph graph, unsigned long long flags) {
  const CUresult status = plain().GraphInstantiate(executable, graph, flags);
  if (status == CUDA_SUCCESS) vary(*executable, graph);
  return status;
}

template <int Table>
CUresult instantiate_with(CUgraphExec *executable, CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS *options) {
  const Driver &table = without_variants->tables[Table];
  const CUresult status = table.GraphInstantiateWithParams(executable, graph, options);
  if (status == CUDA_SUCCESS) vary(*executable, graph);
  return status;
}

CUresult update(CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo *outcome) {
  const CUresult status = plain().GraphExecUpdate(executable, graph, outcome);
  if (status == CUDA_SUCCESS) vary(executable, graph);
  return status;
}

template <int Table> CUresult launch(CUgraphExec executable, CUstream stream) {
  savings++;
  return without_variants->tables[Table].GraphLaunch(executable, stream);
}

template <int Table> void add_graph_functions(Driver &table) {
  table.GraphInstantiate = instantiate;
  table.GraphInstantiateWithParams = instantiate_with<Table>;
  table.GraphExecUpdate = update;
  table.GraphLaunch = launch<Table>;
}

}  // namespace

void add_graph_variants(Drivers &own) {
  add_graph_functions<0>(own.tables[0]);
  add_graph_functions<1>(own.tables[1]);
}

}  // namespace scalepy::nvidia
