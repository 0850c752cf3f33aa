#include "cuda_x/cudnn/miopen.h"

#include <map>

#include "cuda_x/cublas/rocm.h"
#include "cuda_x/cudnn/miopen_constants.h"

namespace scalepy::cuda_x::cudnn {
namespace {

using Object = std::shared_ptr<void>;

// As miopenConvSolution_t.
struct Solution {
  float time;
  size_t work_bytes;
  uint64_t id;
  int algorithm;
};

struct Session {
  Object handle;
  std::map<Sizes, std::optional<Solution>> chosen;  // by all the numbers of a problem
};

const RocmLibrary &miopen() {
  static const RocmLibrary library(
      "MIOpen", {1}, {miopenStatusAllocFailed, miopenStatusBadParm, miopenStatusNotImplemented});
  return library;
}

// Every tensor of a problem must be packed in the same one of two layouts. An axis of size 1 fits either.
std::vector<int> common_order(const Convolution &convolution) {
  const auto fits = [&](const std::vector<int> &order) {
    return std::ranges::all_of(
        std::array{&convolution.x, &convolution.w, &convolution.y},
        [&](const Tensor *tensor) { return tensor->permuted(order).run_stride(0, tensor->rank() - 1) == 1; });
  };
  std::vector<int> order = packed(CUDNN_DATA_FLOAT, Sizes(convolution.x.rank(), 1)).axes_in_memory();
  if (!fits(order)) std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  decline_unless(fits(order));
  return order;
}

Object describe(const Tensor &tensor, const std::vector<int> &order, Sizes &key) {
  decline_unless(tensor.count() <= INT_MAX && (tensor.type == CUDNN_DATA_FLOAT || is_narrow(tensor.type)));
  const int type = tensor.type == CUDNN_DATA_FLOAT  ? miopenFloat
                   : tensor.type == CUDNN_DATA_HALF ? miopenHalf
                                                    : miopenBFloat16;
  const Tensor regular = packed(tensor.type, tensor.sizes, order);
  const std::vector<int> sizes(regular.sizes.begin(), regular.sizes.end()),
      strides(regular.strides.begin(), regular.strides.end());
  key.push_back(type);
  for (const std::vector<int> &numbers : {sizes, strides})
    key.insert(key.end(), numbers.begin(), numbers.end());
  const Object descriptor = miopen().make("miopenCreateTensorDescriptor", "miopenDestroyTensorDescriptor");
  miopen()("miopenSetTensorDescriptor", descriptor.get(), type, tensor.rank(), sizes.data(), strides.data());
  return descriptor;
}

Object describe(const Convolution &convolution, Sizes &key) {
  std::vector<int> paddings, strides, dilations;
  for (int axis = 2; const auto &[padding, stride, dilation] : convolution.slides) {
    const long room =
        convolution.x.sizes[axis] + 2L * padding - (convolution.w.sizes[axis] - 1) * dilation - 1;
    decline_unless(padding >= 0 && room >= 0 && convolution.y.sizes[axis++] == room / stride + 1);
    paddings.push_back(padding);
    strides.push_back(stride);
    dilations.push_back(dilation);
    key.insert(key.end(), {padding, stride, dilation});
  }
  const Object descriptor =
      miopen().make("miopenCreateConvolutionDescriptor", "miopenDestroyConvolutionDescriptor");
  miopen()("miopenInitConvolutionNdDescriptor", descriptor.get(), int(paddings.size()), paddings.data(),
           strides.data(), dilations.data(), miopenConvolution);
  miopen()("miopenSetConvolutionGroupCount", descriptor.get(), convolution.groups());
  // We tell programs that every algorithm is.
  miopen()("miopenSetConvolutionAttribute", descriptor.get(), MIOPEN_CONVOLUTION_ATTRIB_DETERMINISTIC, 1);
  return descriptor;
}

// MIOpen's last resort is a kernel that is meant only as a reference.
std::optional<Solution> choose(const std::string &function, auto... problem) {
  Solution solutions[8];
  size_t count = 0;
  const auto list =
      reinterpret_cast<int (*)(decltype(problem)..., size_t, size_t *, Solution *)>(miopen().find(function));
  if (!list || list(problem..., std::size(solutions), &count, solutions) != 0) return {};
  for (size_t index = 0; index < count; ++index) {
    if (solutions[index].id < first_reference_solution || solutions[index].id > last_reference_solution)
      return solutions[index];
  }
  return {};
}

void convolve_by_miopen(Handle handle, const Convolution &convolution) {
  const auto &[wanted, x, w, y, slides, flips_filter, blend] = convolution;
  void *const stream = miopen().stream_of(stream_of(handle));
  decline_unless(!flips_filter && blend.alpha == 1 && blend.beta == 0 && slides.size() >= 2 &&
                 x.type == w.type && x.type == y.type);
  decline_unless(has_rocblas_kernels(miopen()));
  const std::vector<int> order = common_order(convolution);
  const Tensor &first = wanted == Wanted::y ? w : y, &second = wanted == Wanted::x ? w : x;
  const Tensor &result = wanted == Wanted::y ? y : wanted == Wanted::x ? x : w;
  const std::string function = std::string("miopenConvolution") +
                               std::array{"Forward", "BackwardData", "BackwardWeights"}[int(wanted)];
  Sizes key = {int(wanted)};
  const Object a = describe(first, order, key), b = describe(second, order, key),
               c = describe(result, order, key), how = describe(convolution, key);

  if (!handle->miopen)
    handle->miopen = std::make_shared<Session>(Session{miopen().make("miopenCreate", "miopenDestroy")});
  Session &session = *static_cast<Session *>(handle->miopen.get());
  miopen()("miopenSetStream", session.handle.get(), stream);
  if (!session.chosen.contains(key))
    session.chosen[key] =
        choose(function + "GetSolution", session.handle.get(), a.get(), b.get(), how.get(), c.get());
  std::optional<Solution> &solution = session.chosen[key];
  decline_unless(solution.has_value());
  try {
    const Scratch<char> work(solution->work_bytes, stream_of(handle));
    miopen()(function + "Immediate", session.handle.get(), a.get(), first.data, b.get(), second.data,
             how.get(), c.get(), result.data, work.data(), solution->work_bytes, solution->id);
  } catch (Problem) {
    // It may have failed to compile its kernel. Ours needs nothing of what the result held.
    solution.reset();
    throw Declined();
  }
}

}  // namespace

void convolve_by_best(Handle handle, const Convolution &convolution) {
  convolution.check();
  if (!accepted([&] { convolve_by_miopen(handle, convolution); })) convolve(stream_of(handle), convolution);
}

}  // namespace scalepy::cuda_x::cudnn
