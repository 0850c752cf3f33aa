// flags: -lcuda
#include <unistd.h>

#include <atomic>

#include "check.h"

__device__ int symbol[2];

// The parameters of a node that runs `append`.
struct Append {
  Append(int *value, int digit) : value(value), digit(digit) {
    launch = {(void *)append, 1, 1, 0, arguments};
  }
  operator const cudaKernelNodeParams *() const { return &launch; }

  int *value, digit;
  void *arguments[2] = {&value, &digit};
  cudaKernelNodeParams launch = {};
};

cudaMemcpy3DParms copy_of(int *target, int *source) {
  return {nullptr,           {},        {source, 4, 4, 1},       nullptr, {},
          {target, 4, 4, 1}, {4, 1, 1}, cudaMemcpyDeviceToDevice};
}

void run(cudaGraph_t graph) {
  cudaGraphExec_t executable;
  OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  OK(cudaGraphLaunch(executable, nullptr));
  OK(cudaDeviceSynchronize());
  OK(cudaGraphExecDestroy(executable));
}

// A graph's shape, and what happens when it is captured.
void shape() {
  cudaGraph_t graph, clone;
  cudaGraphNode_t first, second, spare, nodes[3], from, to;
  size_t count = 3;
  cudaGraphNodeType type;
  int *value = upload({0});
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddKernelNode(&first, graph, nullptr, 0, Append(value, 1)));
  OK(cudaGraphAddKernelNode(&second, graph, nullptr, 0, Append(value, 2)));
  OK(cudaGraphAddEmptyNode(&spare, graph, &first, 1));
  OK(cudaGraphRemoveDependencies(graph, &first, &spare, nullptr, 1));
  OK(cudaGraphAddDependencies(graph, &second, &first, nullptr, 1));
  OK(cudaGraphGetRootNodes(graph, nullptr, &count));
  EXPECT(count == 2);
  OK(cudaGraphNodeGetType(spare, &type));
  EXPECT(type == 5);
  OK(cudaGraphDestroyNode(spare));
  OK(cudaGraphGetNodes(graph, nodes, &(count = 3)));
  EXPECT(count == 2);
  OK(cudaGraphGetEdges(graph, &from, &to, nullptr, &(count = 1)));
  EXPECT(from == second && to == first);
  OK(cudaGraphNodeGetDependencies(first, &from, nullptr, &count));
  OK(cudaGraphNodeGetDependentNodes(second, &to, nullptr, &count));
  EXPECT(from == second && to == first);
  OK(cudaGraphClone(&clone, graph));
  OK(cudaGraphNodeFindInClone(&spare, first, clone));
  OK(cudaGraphKernelNodeSetParams(spare, Append(value, 3)));
  cudaKernelNodeParams launch;
  OK(cudaGraphKernelNodeGetParams(spare, &launch));
  EXPECT(*(int *)launch.kernelParams[1] == 3);
  cudaKernelNodeAttrValue attribute = {};
  attribute.priority = -1;
  OK(cudaGraphKernelNodeSetAttribute(first, cudaKernelNodeAttributePriority, &attribute));
  OK(cudaGraphKernelNodeSetAttribute(second, cudaKernelNodeAttributePriority, &attribute));
  OK(cudaGraphKernelNodeCopyAttributes(first, second));
  OK(cudaGraphKernelNodeGetAttribute(first, cudaKernelNodeAttributePriority, &(attribute = {})));
  EXPECT(attribute.priority == -1);
  char path[] = "/tmp/graphXXXXXX", text[8] = "";
  FILE *file = fdopen(mkstemp(path), "r");
  OK(cudaGraphDebugDotPrint(graph, path, 0));
  EXPECT(fgets(text, sizeof text, file) && !strcmp(text, "digraph"));
  remove(path);

  cudaGraphExec_t executable;
  cudaGraphExecUpdateResultInfo outcome;
  unsigned enabled;
  unsigned long long flags;
  cudaGraphInstantiateParams parameters = {};
  OK(cudaGraphInstantiateWithParams(&executable, graph, &parameters));
  OK(cudaGraphExecGetFlags(executable, &flags));
  EXPECT(flags == 0);
  OK(cudaGraphUpload(executable, nullptr));
  OK(cudaGraphLaunch(executable, nullptr));
  OK(cudaGraphExecUpdate(executable, clone, &outcome));
  OK(cudaGraphLaunch(executable, nullptr));
  OK(cudaGraphNodeSetEnabled(executable, second, 0));
  OK(cudaGraphNodeGetEnabled(executable, second, &enabled));
  EXPECT(!enabled);
  OK(cudaGraphExecKernelNodeSetParams(executable, first, Append(value, 4)));
  OK(cudaGraphLaunch(executable, nullptr));
  EXPECT(fetch(value, 1)[0] == 21234);
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(clone));

  cudaStream_t stream;
  cudaStreamCaptureStatus status;
  cudaStreamCaptureMode mode = cudaStreamCaptureMode(2);
  const cudaGraphNode_t *last;
  OK(cudaStreamCreate(&stream));
  value = upload({0});
  OK(cudaThreadExchangeStreamCaptureMode(&mode));
  EXPECT(mode == 0);
  OK(cudaThreadExchangeStreamCaptureMode(&mode));
  EXPECT(mode == 2);
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureMode(0)));
  append<<<1, 1, 0, stream>>>(value, 5);
  OK(cudaStreamIsCapturing(stream, &status));
  EXPECT(status == 1);
  OK(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &last, nullptr, &count));
  OK(cudaGraphAddKernelNode(&first, graph, last, count, Append(value, 6)));
  OK(cudaStreamUpdateCaptureDependencies(stream, &first, nullptr, 1, 1));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1, cudaStreamCaptureMode(0)));
  append<<<1, 1, 0, stream>>>(value, 7);
  OK(cudaStreamEndCapture(stream, &graph));
  run(graph);
  EXPECT(fetch(value, 1)[0] == 567);
}

void other_nodes() {
  cudaGraph_t graph, child, inner;
  cudaGraphNode_t fill, copy, nested, record, wait, host, general, unused;
  cudaEvent_t events[2], event;
  cudaGraphExec_t executable;
  int *values = upload({0, 0, 0}), counts[2] = {};
  for (cudaEvent_t &each : events) OK(cudaEventCreate(&each));
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphCreate(&child, 0));
  OK(cudaGraphAddKernelNode(&unused, child, nullptr, 0, Append(values + 1, 2)));
  cudaMemsetParams pattern = {(void *)(values), 4, 9, 4, 1, 1};
  cudaMemcpy3DParms transfer = copy_of(values + 2, values);
  cudaHostNodeParams call = {[](void *count) { ++*(int *)count; }, counts + 1};
  cudaGraphNodeParams any = {cudaGraphNodeType(3)};
  any.host = {call.fn, counts + 1};
  OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &pattern));
  OK(cudaGraphAddMemcpyNode(&copy, graph, &fill, 1, &transfer));
  OK(cudaGraphAddChildGraphNode(&nested, graph, &copy, 1, child));
  OK(cudaGraphAddEventRecordNode(&record, graph, &nested, 1, events[1]));
  OK(cudaGraphAddEventWaitNode(&wait, graph, &record, 1, events[1]));
  OK(cudaGraphAddHostNode(&host, graph, &wait, 1, &call));
  OK(cudaGraphAddNode(&general, graph, &host, nullptr, 1, &any));
  OK(cudaGraphMemsetNodeGetParams(fill, &pattern));
  pattern.value -= 8;
  OK(cudaGraphMemsetNodeSetParams(fill, &pattern));
  OK(cudaGraphMemcpyNodeSetParams(copy, &(transfer = copy_of(values + 1, values))));
  OK(cudaGraphMemcpyNodeGetParams(copy, &transfer));
  EXPECT(transfer.dstPtr.ptr == (void *)(values + 1));
  OK(cudaGraphHostNodeGetParams(host, &call));
  call.userData = (int *)call.userData - 1;
  OK(cudaGraphHostNodeSetParams(host, &call));
  any.host.userData = counts;
  OK(cudaGraphNodeSetParams(general, &any));
  OK(cudaGraphEventRecordNodeSetEvent(record, events[0]));
  OK(cudaGraphEventRecordNodeGetEvent(record, &event));
  EXPECT(event == events[0]);
  OK(cudaGraphEventWaitNodeSetEvent(wait, events[0]));
  OK(cudaGraphEventWaitNodeGetEvent(wait, &event));
  EXPECT(event == events[0]);
  size_t count;
  OK(cudaGraphChildGraphNodeGetGraph(nested, &inner));
  OK(cudaGraphGetNodes(inner, nullptr, &count));
  EXPECT(inner != child && count == 1);
  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaGraphLaunch(executable, nullptr));
  EXPECT(fetch(values, 3) == Ints{1, 12, 0} && counts[0] == 2);

  pattern.value = 3;
  OK(cudaGraphExecMemsetNodeSetParams(executable, fill, &pattern));
  OK(cudaGraphExecMemcpyNodeSetParams(executable, copy, &(transfer = copy_of(values + 2, values))));
  OK(cudaGraphKernelNodeSetParams(unused, Append(values + 2, 4)));
  OK(cudaGraphExecChildGraphNodeSetParams(executable, nested, child));
  OK(cudaGraphExecEventRecordNodeSetEvent(executable, record, events[1]));
  OK(cudaGraphExecEventWaitNodeSetEvent(executable, wait, events[1]));
  any.host.userData = call.userData = counts + 1;
  OK(cudaGraphExecHostNodeSetParams(executable, host, &call));
  OK(cudaGraphExecNodeSetParams(executable, general, &any));
  OK(cudaGraphLaunch(executable, nullptr));
  EXPECT(fetch(values, 3) == Ints{3, 12, 34} && counts[1] == 2);
  float time;
  OK(cudaEventElapsedTime(&time, events[0], events[1]));
  EXPECT(time > 0);
}

void ownership() {
  cudaGraph_t graph;
  cudaGraphNode_t allocation, fill, copy, release;
  cudaMemAllocNodeParams request = {}, found;
  int *value = upload({0});
  decltype(request.dptr) freed;
  size_t bytes = 0;
  request.poolProps.allocType = decltype(request.poolProps.allocType)(1);
  request.poolProps.location.type = decltype(request.poolProps.location.type)(1);
  request.bytesize = 4;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddMemAllocNode(&allocation, graph, nullptr, 0, &request));
  OK(cudaGraphMemAllocNodeGetParams(allocation, &found));
  const cudaMemsetParams pattern = {request.dptr, 4, 8, 4, 1, 1};
  const cudaMemcpy3DParms transfer = copy_of(value, (int *)request.dptr);
  OK(cudaGraphAddMemsetNode(&fill, graph, &allocation, 1, &pattern));
  OK(cudaGraphAddMemcpyNode(&copy, graph, &fill, 1, &transfer));
  OK(cudaGraphAddMemFreeNode(&release, graph, &copy, 1, request.dptr));
  OK(cudaGraphMemFreeNodeGetParams(release, &freed));
  EXPECT(freed == found.dptr);
  run(graph);
  EXPECT(fetch(value, 1)[0] == 8);
  OK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttributeType(1), &bytes));
  EXPECT(bytes >= 4);
  OK(cudaGraphDestroy(graph));
  OK(cudaDeviceGraphMemTrim(0));
  OK(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttributeType(1), &(bytes = 0)));
  OK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttributeType(1), &bytes));
  EXPECT(bytes == 0);

  static std::atomic<bool> destroyed;
  cudaUserObject_t object;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaUserObjectCreate(&object, &destroyed, [](void *) { destroyed = true; }, 1, 1));
  OK(cudaUserObjectRetain(object, 1));
  OK(cudaGraphRetainUserObject(graph, object, 1, 0));
  OK(cudaUserObjectRelease(object, 2));
  EXPECT(!destroyed);
  OK(cudaGraphReleaseUserObject(graph, object, 1));
  for (int wait = 0; wait < 2000 && !destroyed; wait++) usleep(1000);
  EXPECT(destroyed);
}

void short_copies() {
  cudaGraph_t graph;
  cudaGraphNode_t in, out, across;
  cudaGraphExec_t executable;
  int *values = upload({1, 2, 3, 0, 0, 0, 0, 0, 0});
  const auto kind = cudaMemcpyDeviceToDevice;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddMemcpyNodeToSymbol(&in, graph, nullptr, 0, symbol, values, 4, 0, kind));
  OK(cudaGraphAddMemcpyNodeFromSymbol(&out, graph, &in, 1, values + 3, symbol, 4, 0, kind));
  OK(cudaGraphAddMemcpyNode1D(&across, graph, &out, 1, values + 4, values + 3, 4, kind));
  run(graph);
  OK(cudaGraphMemcpyNodeSetParamsToSymbol(in, symbol, values + 1, 4, 4, kind));
  OK(cudaGraphMemcpyNodeSetParamsFromSymbol(out, values + 5, symbol, 4, 4, kind));
  OK(cudaGraphMemcpyNodeSetParams1D(across, values + 6, values + 5, 4, kind));
  run(graph);
  OK(cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, in, symbol, values + 2, 4, 0, kind));
  OK(cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, out, values + 7, symbol, 4, 0, kind));
  OK(cudaGraphExecMemcpyNodeSetParams1D(executable, across, values + 8, values + 7, 4, kind));
  OK(cudaGraphLaunch(executable, nullptr));
  EXPECT(fetch(values + 3, 6) == Ints{1, 1, 2, 2, 3, 3});
}

int main() {
  shape();
  other_nodes();
  ownership();
  short_copies();
  puts("done");
}
