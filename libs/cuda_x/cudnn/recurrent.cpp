// Recurrent networks. Inside, all is in floats or doubles, by time and then by sequence, and padded with
// zeros.
#include "cuda_x/cudnn/convolve.h"
#include "cuda_x/cudnn/layers.h"
#include "cuda_x/cudnn/recurrent_cells.h"
#include "cuda_x/cudnn/recurrent_descriptors.h"

namespace scalepy::cuda_x::cudnn {
namespace {

Tensor row(const Tensor &all, long number) { return all.slice(0, number, 1).without_axis(0); }

// Time and sequence as one axis.
Tensor flat(const Tensor &all) {
  return {all.type, {all.sizes[0] * all.sizes[1], all.sizes[2]}, {all.strides[1], all.strides[2]}, all.data};
}

// What one direction of one layer leaves for the backward passes.
struct Trace {
  bool is_reversed;
  long steps;
  Tensor gates, feedback, outputs, states, memories;  // the last two have a step more
  Tensor gate_gradients, feedback_gradients, state_gradients;

  Tensor before(const Tensor &all) const { return all.slice(0, is_reversed ? 1 : 0, steps); }
  Tensor after(const Tensor &all) const { return all.slice(0, is_reversed ? 0 : 1, steps); }
  long time_of(long step) const { return is_reversed ? steps - 1 - step : step; }
};

// The layout of the reserved space.
struct Record {
  Network network;
  Type type;
  long steps, batch;
  Tensor lengths;
  std::vector<Tensor> inputs, masks;  // the last input is the network's output
  std::vector<Trace> traces;
  size_t bytes;

  Record(Network network, Sequences x, bool is_training, void *block)
      : network(network),
        type(arithmetic_for({given(network).type})),
        steps(given(x).steps),
        batch(x->lengths.size()) {
    require(steps > 0 && x->width == network->inputs && x->type == network->type);
    Parts parts = {static_cast<char *>(block)};
    const auto take = [&](long length, long width) { return parts.take(type, {length, batch, width}, 16); };
    lengths = parts.take(CUDNN_DATA_INT32, {1, batch, 1});
    for (int layer = 0; layer <= network->layers; ++layer) {
      inputs.push_back(take(steps, network->inputs_of(layer)));
      const bool drops =
          is_training && network->dropout.probability != 0 && layer != 0 && layer != network->layers;
      masks.push_back(drops ? parts.take(CUDNN_DATA_UINT8, inputs.back().sizes) : uniform(1));
    }
    const long hidden = network->hidden, gates = network->gates() * hidden, trained = is_training ? steps : 0;
    for (int number = 0; number < network->layers * network->directions(); ++number) {
      traces.push_back({number % network->directions() == 1, steps, take(steps, gates), take(steps, gates),
                        take(network->projects() ? steps : 0, hidden), take(steps + 1, network->projected),
                        take(steps + 1, hidden), take(trained, gates), take(trained, gates),
                        take(network->projects() ? trained : 0, network->projected)});
    }
    bytes = parts.bytes;
  }

  CellStep step(const Trace &trace, long time) const {
    const bool clips = network->clip == CUDNN_RNN_CLIP_MINMAX;
    const auto at = [&](const Tensor &all) { return row(all, time).data; };
    return {network->mode,
            network->gates(),
            int(time),
            int(batch),
            network->hidden,
            network->projected,
            clips ? network->least : -INFINITY,
            clips ? network->most : INFINITY,
            reinterpret_cast<int *>(lengths.data),
            at(trace.gates),
            at(trace.feedback),
            at(trace.before(trace.states)),
            at(trace.before(trace.memories)),
            at(trace.after(trace.states)),
            at(trace.after(trace.memories)),
            network->projects() ? at(trace.outputs) : nullptr};
  }

  // Of a layer's output.
  Tensor share_of(const Trace &trace, const Tensor &both) const {
    return both.slice(2, trace.is_reversed ? network->projected : 0, network->projected);
  }

  void pad(cudaStream_t stream, const Tensor &result, const Tensor &source, double padding = 0) const {
    apply(stream, {.mode = keep_if_less, .parameter = padding}, result, source, index_along(result.sizes, 0),
          lengths);
  }

  // Between the program's sequences and ours.
  void exchange(cudaStream_t stream, Sequences shape, const void *data, const Tensor &ours,
                bool is_import) const {
    require(given(shape).steps == steps && std::ssize(shape->lengths) == batch &&
            shape->width == ours.sizes[2]);
    if (shape->layout != CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED) {
      const bool by_time = shape->layout == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED;
      const Tensor theirs = packed(shape->type, ours.sizes, {by_time ? 0 : 1, by_time ? 1 : 0, 2}).at(data);
      return is_import ? pad(stream, ours, theirs) : pad(stream, theirs, ours, shape->padding);
    }
    if (is_import) copy(stream, ours, uniform(0));
    // Each turn takes the times at which that many sequences are alive.
    const char *next = static_cast<const char *>(data);
    for (long alive = batch, time = 0; alive > 0; time = shape->lengths[--alive]) {
      const Tensor part = ours.slice(0, time, shape->lengths[alive - 1] - time).slice(1, 0, alive);
      const Tensor theirs = packed(shape->type, part.sizes).at(next);
      if (part.count() != 0) is_import ? copy(stream, part, theirs) : copy(stream, theirs, part);
      next += theirs.bytes();
    }
  }

  // One direction's part of hx and the like. A null one is zero as an input, and is not written.
  Tensor state(Shape shape, const void *data, long number, long width) const {
    if (!data) return uniform(0);
    require(shape_of(shape).sizes == Sizes{std::ssize(traces), batch, width});
    return row(tensor(shape, data), number);
  }
};

void copy_if_wanted(cudaStream_t stream, const Tensor &result, const Tensor &source) {
  if (result.is_in_memory()) copy(stream, result, source);
}

Record reserved(Network network, Sequences x, size_t bytes, void *reserve) {
  Record record(network, x, true, reserve);
  require(reserve && bytes >= record.bytes);
  return record;
}

std::vector<Weights> weights_in(Network network, size_t bytes, const void *block) {
  require(block && bytes >= weight_bytes(network));
  Parts parts = {static_cast<char *>(const_cast<void *>(block))};
  return weights_of(network, network->type, parts);
}

// A matrix that every step multiplies by, converted once. Its columns are packed.
struct StepMatrix : Temporary {
  StepMatrix(cudaStream_t stream, Type type, const Tensor &matrix)
      : Temporary(stream, packed(type, matrix.sizes, {1, 0})) {
    if (count() != 0) copy(stream, *this, matrix);
  }
};

void run_forward(cudaStream_t stream, const Record &record, const Trace &trace, const Weights &weights,
                 const Tensor &input) {
  const auto start = [&](const Tensor &terms, const Tensor &bias) {
    copy(stream, flat(terms), bias.count() != 0 ? bias.transposed() : uniform(0));
  };
  start(trace.gates, weights.input_bias);
  start(trace.feedback, weights.feedback_bias);
  multiply_matrices(stream, flat(trace.gates), flat(input), weights.input.transposed(), {1, 1});
  const StepMatrix feedback(stream, record.type, weights.feedback.transposed()),
      projection(stream, record.type, weights.projection.transposed());
  for (long step = 0; step < record.steps; ++step) {
    const long time = trace.time_of(step);
    multiply_matrices(stream, row(trace.feedback, time), row(trace.before(trace.states), time), feedback,
                      {1, 1});
    step_forward(stream, record.type, record.step(trace, time));
    if (record.network->projects())
      multiply_matrices(stream, row(trace.after(trace.states), time), row(trace.outputs, time), projection,
                        {1, 1});
  }
}

// The gradients of the last state and memory become those of the first.
void run_backward(cudaStream_t stream, const Record &record, const Trace &trace, const Weights &weights,
                  const Tensor &dy, const Tensor &state, const Tensor &memory) {
  const StepMatrix feedback(stream, record.type, weights.feedback),
      projection(stream, record.type, weights.projection);
  const Temporary output(stream, memory);
  const bool projects = record.network->projects();
  for (long step = record.steps - 1; step >= 0; --step) {
    const long time = trace.time_of(step);
    copy(stream, state, row(dy, time), {1, 1});
    if (projects) {
      copy(stream, row(trace.state_gradients, time), state);
      multiply_matrices(stream, output, state, projection);
    }
    step_backward(stream, record.type, record.step(trace, time),
                  {row(trace.gate_gradients, time).data, row(trace.feedback_gradients, time).data, state.data,
                   memory.data, projects ? output.data : state.data});
    multiply_matrices(stream, state, row(trace.feedback_gradients, time), feedback, {1, 1});
  }
}

}  // namespace

void network_spaces(Handle, Network network, cudnnForwardMode_t mode, Sequences x, size_t *work,
                    size_t *reserve) {
  const Record record(network, x, true, nullptr);
  tell(work, 0);
  tell(reserve, mode == CUDNN_FWD_MODE_TRAINING ? record.bytes : 0);
}

void network_forward(Handle handle, Network network, cudnnForwardMode_t mode, const int *, Sequences x_shape,
                     const void *x, Sequences y_shape, void *y, Shape h_shape, const void *hx, void *hy,
                     Shape c_shape, const void *cx, void *cy, size_t weight_size, const void *block, size_t,
                     void *, size_t reserve_size, void *reserve) {
  const cudaStream_t stream = stream_of(handle);
  const bool is_training = mode == CUDNN_FWD_MODE_TRAINING, remembers = given(network).mode == CUDNN_LSTM;
  const std::vector<Weights> weights = weights_in(network, weight_size, block);
  const Scratch<char> space(is_training ? 0 : Record(network, x_shape, false, nullptr).bytes, stream);
  const Record record = is_training ? reserved(network, x_shape, reserve_size, reserve)
                                    : Record(network, x_shape, false, space.data());
  require(given(y_shape).lengths == x_shape->lengths);
  upload(stream, reinterpret_cast<int *>(record.lengths.data), x_shape->lengths.data(), record.batch);
  record.exchange(stream, x_shape, x, record.inputs[0], true);
  for (long number = 0; number < std::ssize(record.traces); ++number) {
    const Trace &trace = record.traces[number];
    const long layer = number / network->directions(), first = trace.time_of(0),
               last = trace.time_of(record.steps - 1);
    const Tensor &input = record.inputs[layer], &mask = record.masks[layer];
    if (mask.is_in_memory() && !trace.is_reversed) {
      draw_mask(stream, network->dropout, mask);
      apply_mask(stream, network->dropout, input, input, mask);
    }
    copy(stream, row(trace.before(trace.states), first),
         record.state(h_shape, hx, number, network->projected));
    copy(stream, row(trace.before(trace.memories), first),
         record.state(c_shape, remembers ? cx : nullptr, number, network->hidden));
    run_forward(stream, record, trace, weights[number], input);
    record.pad(stream, record.share_of(trace, record.inputs[layer + 1]), trace.after(trace.states));
    copy_if_wanted(stream, record.state(h_shape, hy, number, network->projected),
                   row(trace.after(trace.states), last));
    copy_if_wanted(stream, record.state(c_shape, remembers ? cy : nullptr, number, network->hidden),
                   row(trace.after(trace.memories), last));
  }
  record.exchange(stream, y_shape, y, record.inputs.back(), false);
}

void network_backward_data(Handle handle, Network network, const int *, Sequences y_shape, const void *,
                           const void *dy, Sequences x_shape, void *dx, Shape h_shape, const void *,
                           const void *dhy, void *dhx, Shape c_shape, const void *, const void *dcy,
                           void *dcx, size_t weight_size, const void *block, size_t, void *,
                           size_t reserve_size, void *reserve) {
  const cudaStream_t stream = stream_of(handle);
  const Record record = reserved(network, x_shape, reserve_size, reserve);
  const std::vector<Weights> weights = weights_in(network, weight_size, block);
  const bool remembers = network->mode == CUDNN_LSTM;
  require(given(y_shape).lengths == x_shape->lengths);
  const Temporary state(stream, packed(record.type, {record.batch, network->projected})),
      memory(stream, packed(record.type, {record.batch, network->hidden}));
  auto above = std::make_unique<Temporary>(stream, record.inputs.back());
  record.exchange(stream, y_shape, dy, *above, true);
  for (int layer = network->layers - 1; layer >= 0; --layer) {
    auto below = std::make_unique<Temporary>(stream, record.inputs[layer]);
    for (int direction = 0; direction < network->directions(); ++direction) {
      const int number = layer * network->directions() + direction;
      const Trace &trace = record.traces[number];
      copy(stream, state, record.state(h_shape, dhy, number, network->projected));
      copy(stream, memory, record.state(c_shape, remembers ? dcy : nullptr, number, network->hidden));
      run_backward(stream, record, trace, weights[number], record.share_of(trace, *above), state, memory);
      copy_if_wanted(stream, record.state(h_shape, dhx, number, network->projected), state);
      copy_if_wanted(stream, record.state(c_shape, remembers ? dcx : nullptr, number, network->hidden),
                     memory);
      multiply_matrices(stream, flat(*below), flat(trace.gate_gradients), weights[number].input,
                        {1, double(direction)});
    }
    if (record.masks[layer].is_in_memory())
      apply_mask(stream, network->dropout, *below, *below, record.masks[layer]);
    above = std::move(below);
  }
  record.exchange(stream, x_shape, dx, *above, false);
}

void network_backward_weights(Handle handle, Network network, cudnnWgradMode_t mode, const int *,
                              Sequences x_shape, const void *, Shape, const void *, Sequences, const void *,
                              size_t weight_size, void *block, size_t, void *, size_t reserve_size,
                              void *reserve) {
  const cudaStream_t stream = stream_of(handle);
  const Record record = reserved(network, x_shape, reserve_size, reserve);
  const Blend blend = {1, mode == CUDNN_WGRAD_MODE_ADD ? 1. : 0.};
  const auto find = [&](const Tensor &matrix, const Tensor &bias, const Tensor &gradients,
                        const Tensor &inputs) {
    if (matrix.count() != 0)
      multiply_matrices(stream, matrix, flat(gradients).transposed(), flat(inputs), blend);
    if (bias.count() != 0) reduce(stream, {}, bias.transposed(), flat(gradients), blend);
  };
  for (int number = 0; const Weights &weights : weights_in(network, weight_size, block)) {
    const Trace &trace = record.traces[number];
    find(weights.input, weights.input_bias, trace.gate_gradients,
         record.inputs[number++ / network->directions()]);
    find(weights.feedback, weights.feedback_bias, trace.feedback_gradients, trace.before(trace.states));
    find(weights.projection, packed(record.type, {0}), trace.state_gradients, trace.outputs);
  }
}

}  // namespace scalepy::cuda_x::cudnn
