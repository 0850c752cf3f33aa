#include "cuda_x/cudnn/recurrent_cells.h"

#include "cuda_x/cudnn/cells.h"

namespace scalepy::cuda_x::cudnn {
namespace {

// One thread's unit of one sequence.
template <class T> struct Unit {
  const CellStep &step;
  size_t sequence, number;

  __device__ bool is_active() const { return step.time < step.lengths[sequence]; }
  __device__ bool has_state() const { return number < size_t(step.projected); }
  __device__ T &own(void *array) const { return static_cast<T *>(array)[sequence * step.hidden + number]; }
  __device__ T &state(void *array) const {
    return static_cast<T *>(array)[sequence * step.projected + number];
  }
  __device__ T &gate(void *array, int which) const {
    return static_cast<T *>(array)[(sequence * step.gate_count + which) * step.hidden + number];
  }

  // Replaces the input's term by the gate's value.
  __device__ T open(int which, bool is_tanh, T feedback_share = 1) const {
    T &value = gate(step.gates, which);
    const T sum = value + feedback_share * gate(step.feedback, which);
    return value = is_tanh ? tanh(sum) : 1 / (1 + exp(-sum));
  }

  __device__ T forward() const {
    if (step.mode == CUDNN_LSTM) {
      const T input = open(0, false), forget = open(1, false), fresh = open(2, true);
      T memory = forget * own(step.memory) + input * fresh;
      if (memory < step.least) memory = step.least;
      if (memory > step.most) memory = step.most;
      own(step.next_memory) = memory;
      return open(3, false) * tanh(memory);
    }
    if (step.mode == CUDNN_GRU) {
      const T reset = open(0, false), kept = open(1, false);
      return (1 - kept) * open(2, true, reset) + kept * state(step.state);
    }
    if (step.mode == CUDNN_RNN_TANH) return open(0, true);
    const T sum = gate(step.gates, 0) + gate(step.feedback, 0);
    return gate(step.gates, 0) = sum < 0 ? 0 : sum;
  }

  __device__ void give(const CellGradients &gradients, int which, T gradient) const {
    gate(gradients.gates, which) = gate(gradients.feedback, which) = gradient;
  }

  // Gives what reaches the earlier state directly.
  __device__ T backward(const CellGradients &gradients, T gradient) const {
    const T first = gate(step.gates, 0);
    if (step.mode == CUDNN_LSTM) {
      const T forget = gate(step.gates, 1), fresh = gate(step.gates, 2), output = gate(step.gates, 3);
      const T memory = own(step.next_memory), squashed = tanh(memory);
      T total = own(gradients.memory) + gradient * output * (1 - squashed * squashed);
      if (memory <= T(step.least) || memory >= T(step.most)) total = 0;
      give(gradients, 0, total * fresh * first * (1 - first));
      give(gradients, 1, total * own(step.memory) * forget * (1 - forget));
      give(gradients, 2, total * first * (1 - fresh * fresh));
      give(gradients, 3, gradient * squashed * output * (1 - output));
      own(gradients.memory) = total * forget;
      return 0;
    }
    if (step.mode == CUDNN_GRU) {
      const T kept = gate(step.gates, 1), fresh = gate(step.gates, 2),
              inner = gradient * (1 - kept) * (1 - fresh * fresh);
      give(gradients, 0, inner * gate(step.feedback, 2) * first * (1 - first));
      give(gradients, 1, gradient * (state(step.state) - fresh) * kept * (1 - kept));
      gate(gradients.gates, 2) = inner;
      gate(gradients.feedback, 2) = inner * first;
      return gradient * kept;
    }
    give(gradients, 0,
         step.mode == CUDNN_RNN_TANH ? gradient * (1 - first * first)
         : first > 0                 ? gradient
                                     : 0);
    return 0;
  }
};

}  // namespace

void step_forward(cudaStream_t stream, Type type, const CellStep &step) {
  with_arithmetic(type, [&]<class T>(T) {
    for_each(stream, size_t(step.batch) * step.hidden, [=] __device__(size_t index) {
      const Unit<T> unit = {step, index / step.hidden, index % step.hidden};
      const T result = unit.is_active() ? unit.forward() : 0;
      if (step.output) unit.own(step.output) = result;
      if (!unit.is_active()) unit.own(step.next_memory) = unit.own(step.memory);
      if (unit.has_state())
        unit.state(step.next_state) = !unit.is_active() ? unit.state(step.state) : step.output ? 0 : result;
    });
  });
}

void step_backward(cudaStream_t stream, Type type, const CellStep &step, const CellGradients &gradients) {
  with_arithmetic(type, [&]<class T>(T) {
    for_each(stream, size_t(step.batch) * step.hidden, [=] __device__(size_t index) {
      const Unit<T> unit = {step, index / step.hidden, index % step.hidden};
      if (unit.is_active()) {
        const T direct = unit.backward(gradients, unit.own(gradients.output));
        if (unit.has_state()) unit.state(gradients.state) = direct;
      } else {
        for (int which = 0; which < step.gate_count; ++which) unit.give(gradients, which, 0);
      }
    });
  });
}

}  // namespace scalepy::cuda_x::cudnn
