#include "cuda_x/cudnn/recurrent_descriptors.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace scalepy::cuda_x::cudnn {

std::vector<Weights> weights_of(Network network, Type type, Parts &parts) {
  require(given(network).layers > 0);
  const long rows = long(network->gates()) * network->hidden;
  std::vector<Weights> all(size_t(network->layers) * network->directions());
  for (int number = 0; Weights &weights : all) {
    weights.input = parts.take(type, {rows, network->inputs_of(number++ / network->directions())});
    weights.feedback = parts.take(type, {rows, network->projected});
    weights.projection = parts.take(type, {network->projects() ? network->projected : 0, network->hidden});
  }
  const auto rows_under = [&](cudnnRNNBiasMode_t single) {
    return network->biases == single || network->biases == CUDNN_RNN_DOUBLE_BIAS ? rows : 0;
  };
  for (Weights &weights : all) {
    weights.input_bias = parts.take(type, {rows_under(CUDNN_RNN_SINGLE_INP_BIAS), 1});
    weights.feedback_bias = parts.take(type, {rows_under(CUDNN_RNN_SINGLE_REC_BIAS), 1});
  }
  return all;
}

size_t weight_bytes(Network network) {
  Parts parts = {};
  weights_of(network, given(network).type, parts);
  return parts.bytes;
}

void set_network(cudnnRNNStruct *network, cudnnRNNAlgo_t algorithm, cudnnRNNMode_t mode,
                 cudnnRNNBiasMode_t biases, cudnnDirectionMode_t direction, cudnnRNNInputMode_t input_mode,
                 Type type, Type arithmetic, cudnnMathType_t math, int inputs, int hidden, int projected,
                 int layers, cudnnDropoutDescriptor_t dropout, uint32_t flags) {
  require(unsigned(mode) <= CUDNN_GRU && unsigned(biases) <= CUDNN_RNN_SINGLE_REC_BIAS &&
          unsigned(direction) <= CUDNN_BIDIRECTIONAL);
  require(inputs > 0 && layers > 0 && projected > 0 && projected <= hidden);
  require(input_mode == CUDNN_LINEAR_INPUT && (mode == CUDNN_LSTM || projected == hidden) &&
              layers <= 1 << 16 && (is_narrow(type) || type == CUDNN_DATA_FLOAT || type == CUDNN_DATA_DOUBLE),
          Problem::not_supported);
  given(network) = {algorithm, mode,       biases,  direction, input_mode,
                    type,      arithmetic, math,    inputs,    hidden,
                    projected, layers,     dropout, flags,     dropout ? *dropout : cudnnDropoutStruct()};
}

void get_network(Network network, auto *...places) {
  const cudnnRNNStruct &own = given(network);
  [&](auto... values) { (tell(places, values), ...); }(
      own.algorithm, own.mode, own.biases, own.direction, own.input_mode, own.type, own.arithmetic, own.math,
      own.inputs, own.hidden, own.projected, own.layers, own.dropout_descriptor, own.flags);
}

void set_clip_v8(cudnnRNNStruct *network, cudnnRNNClipMode_t clip, cudnnNanPropagation_t nans, double least,
                 double most) {
  require(network && unsigned(clip) <= CUDNN_RNN_CLIP_MINMAX && least <= most);
  network->clip = clip;
  network->nans = nans;
  network->least = least;
  network->most = most;
}

void set_clip_v9(cudnnRNNStruct *network, cudnnRNNClipMode_t clip, double least, double most) {
  set_clip_v8(network, clip, CUDNN_PROPAGATE_NAN, least, most);
}

void get_clip_v8(Network network, cudnnRNNClipMode_t *clip, cudnnNanPropagation_t *nans, double *least,
                 double *most) {
  tell(clip, given(network).clip);
  tell(nans, network->nans);
  tell(least, network->least);
  tell(most, network->most);
}

void get_clip_v9(Network network, cudnnRNNClipMode_t *clip, double *least, double *most) {
  get_clip_v8(network, clip, nullptr, least, most);
}

// Our kernels serve every batch as they are.
void prepare_network(Handle, Network network, int batch) { require(network && batch > 0); }

void get_weight_bytes(Handle, Network network, size_t *bytes) { given(bytes) = weight_bytes(network); }

void find_weights(Handle, Network network, int layer, size_t bytes, const void *block, int number,
                  Tensor *matrix_shape, void **matrix, Tensor *bias_shape, void **bias) {
  // Programs also ask with a null block, for the offsets.
  char origin;
  Parts parts = {&origin};
  const std::vector<Weights> all = weights_of(network, given(network).type, parts);
  const int gates = network->gates();
  require(size_t(layer) < all.size() && bytes >= parts.bytes && number >= 0 &&
          number < 2 * gates + (network->mode == CUDNN_LSTM));
  const auto describe = [&](Tensor whole, Tensor *shape, void **address) {
    const bool exists = whole.count() != 0;
    if (exists && number < 2 * gates)
      whole = whole.slice(0, long(number % gates) * network->hidden, network->hidden);
    tell(shape, exists ? packed(whole.type, whole.with_axis(0).sizes) : Tensor());
    tell(address, exists ? reinterpret_cast<uintptr_t>(block) + (whole.data - &origin) : 0);
  };
  const Weights &own = all[layer];
  describe(number < gates       ? own.input
           : number < 2 * gates ? own.feedback
                                : own.projection,
           matrix_shape, matrix);
  describe(number < gates       ? own.input_bias
           : number < 2 * gates ? own.feedback_bias
                                : packed(network->type, {0}),
           bias_shape, bias);
}

void set_sequences(cudnnRNNDataStruct *sequences, Type type, cudnnRNNDataLayout_t layout, int steps,
                   int batch, int width, const int *lengths, const void *padding) {
  require(unsigned(layout) <= CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED && steps > 0 && batch > 0 &&
          width > 0 && lengths);
  require(std::all_of(lengths, lengths + batch, [&](int length) { return length >= 0 && length <= steps; }));
  require(layout != CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED ||
          std::is_sorted(lengths, lengths + batch, std::greater()));
  given(sequences) = {
      type, layout, steps, width, {lengths, lengths + batch}, padding ? number_at(padding, type) : 0};
}

void get_sequences(Sequences sequences, Type *type, cudnnRNNDataLayout_t *layout, int *steps, int *batch,
                   int *width, int room, int *lengths, void *padding) {
  tell(type, given(sequences).type);
  tell(layout, sequences->layout);
  tell(steps, sequences->steps);
  tell(batch, sequences->lengths.size());
  tell(width, sequences->width);
  if (lengths && room != 0) {
    require(room >= std::ssize(sequences->lengths));
    std::copy(sequences->lengths.begin(), sequences->lengths.end(), lengths);
  }
  if (sequences->type == CUDNN_DATA_DOUBLE) tell(static_cast<double *>(padding), sequences->padding);
  if (sequences->type == CUDNN_DATA_FLOAT) tell(static_cast<float *>(padding), sequences->padding);
  if (sequences->type == CUDNN_DATA_HALF) tell(static_cast<__half *>(padding), sequences->padding);
  if (sequences->type == CUDNN_DATA_BFLOAT16) tell(static_cast<__nv_bfloat16 *>(padding), sequences->padding);
}

}  // namespace scalepy::cuda_x::cudnn
