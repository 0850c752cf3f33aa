#include "portable/operations.h"

#include "portable/branches.h"
#include "portable/capture.h"
#include "portable/conditionals.h"
#include "portable/pools.h"

namespace scalepy::portable {
namespace {

void adopt_allocation(Operation &operation) {
  auto &request = operation.alloc;
  require(request.poolProps.allocType == CU_MEM_ALLOCATION_TYPE_PINNED && request.bytesize != 0);
  require(request.poolProps.handleTypes == CU_MEM_HANDLE_TYPE_NONE, CUDA_ERROR_NOT_SUPPORTED);
  require(request.accessDescs || request.accessDescCount == 0);
  const Device &device = device_at(request.poolProps.location);
  operation.access = std::make_shared<std::vector<CUmemAccessDesc>>(
      request.accessDescs, request.accessDescs + request.accessDescCount);
  for (const CUmemAccessDesc &access : *operation.access) grant_access(access, device);
  request.accessDescs = operation.access->data();
  if (!operation.memory) operation.memory = GraphMemory::create(device, request.bytesize);
  request.dptr = operation.memory->allocation->start;
}

void adopt_free(Operation &operation) {
  const auto allocation = find_allocation(operation.free.dptr);
  require(allocation && allocation->start == operation.free.dptr);
  operation.memory = allocation->graph_memory.lock();
  require(operation.memory != nullptr);
}

}  // namespace

void adopt(Operation &operation) {
  switch (operation.type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
      check_launch(operation.kernel, operation.is_cooperative());
      operation.arguments = copy_arguments(operation.kernel);
      operation.kernel.kernelParams = operation.arguments->pointers.data();
      operation.kernel.extra = nullptr;
      return;
    case CU_GRAPH_NODE_TYPE_MEMCPY: return check_copy(operation.memcpy.copyParams);
    case CU_GRAPH_NODE_TYPE_MEMSET: return check_fill(operation.memset);
    case CU_GRAPH_NODE_TYPE_HOST: return require(operation.host.fn != nullptr);
    case CU_GRAPH_NODE_TYPE_GRAPH:
      require(operation.child || !has_conditionals(*graph_at(operation.graph.graph)),
              CUDA_ERROR_NOT_SUPPORTED);
      operation.child = clone(operation.child ? *operation.child : *graph_at(operation.graph.graph));
      operation.graph.graph = operation.child->handle();
      return;
    case CU_GRAPH_NODE_TYPE_EMPTY: return;
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT: return void(event_at(operation.eventWait.event));
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD: return void(event_at(operation.eventRecord.event));
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC: return adopt_allocation(operation);
    case CU_GRAPH_NODE_TYPE_MEM_FREE: return adopt_free(operation);
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP: {
      auto &batch = operation.memOp;
      require(batch.paramArray && batch.flags == 0);
      check_value_operations({batch.paramArray, batch.count});
      operation.batch = std::make_shared<std::vector<CUstreamBatchMemOpParams>>(
          batch.paramArray, batch.paramArray + batch.count);
      batch.paramArray = operation.batch->data();
      return;
    }
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT:
      fail(CUDA_ERROR_NOT_SUPPORTED, "semaphore nodes are not supported on " + these_gpus());
    case CU_GRAPH_NODE_TYPE_CONDITIONAL: return adopt_conditional(operation);
  }
  fail(CUDA_ERROR_INVALID_VALUE);
}

void run(Stream &stream, const Operation &operation) {
  switch (operation.type) {
    case CU_GRAPH_NODE_TYPE_KERNEL: return run_launch(stream, operation.kernel, operation.is_cooperative());
    case CU_GRAPH_NODE_TYPE_MEMCPY: return run_copy(stream, operation.memcpy.copyParams);
    case CU_GRAPH_NODE_TYPE_MEMSET: return run_fill(stream, operation.memset);
    case CU_GRAPH_NODE_TYPE_HOST:
      require(operation.host.fn != nullptr);
      return call_on_host(stream, [host = operation.host](CUresult status) {
        if (status == CUDA_SUCCESS) host.fn(host.userData);
      });
    case CU_GRAPH_NODE_TYPE_GRAPH: return Branches(*operation.child).run(stream);
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT: return make_wait(stream, *event_at(operation.eventWait.event));
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD: return record_event(*event_at(operation.eventRecord.event), stream);
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC: return operation.memory->make_live(operation.memory);
    case CU_GRAPH_NODE_TYPE_MEM_FREE: return free_in_order(*operation.memory->allocation, &stream);
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
      return run_value_operations(stream, {operation.memOp.paramArray, operation.memOp.count});
    case CU_GRAPH_NODE_TYPE_CONDITIONAL: return run_conditional(stream, operation);
    default: return;
  }
}

void submit(Stream &stream, Operation &operation) {
  if (!capture(stream, operation)) run(stream, operation);
}

}  // namespace scalepy::portable
