#include "cuda_x/cudnn/graph_plans.h"

#include <utility>

namespace scalepy::cuda_x::cudnn {
namespace {

constexpr long alignment = 256;

Operand operand_of(const Descriptor &descriptor) {
  Reader reader(descriptor);
  Operand operand = {
      {Type(reader.integer(CUDNN_ATTR_TENSOR_DATA_TYPE)), reader.integers(CUDNN_ATTR_TENSOR_DIMENSIONS),
       reader.integers(CUDNN_ATTR_TENSOR_STRIDES)},
      Operand::Place::device,
      reader.integer(CUDNN_ATTR_TENSOR_UNIQUE_ID)};
  Tensor &shape = operand.shape;
  require(shape.sizes.size() == shape.strides.size() && std::ranges::min(shape.sizes) > 0 &&
          std::ranges::min(shape.strides) >= 0);
  shape.bytes();
  if (reader.integer(CUDNN_ATTR_TENSOR_IS_BY_VALUE, false)) {
    require(shape.count() == 1, Problem::not_supported);
    operand.place = Operand::Place::host;
  }
  if (reader.integer(CUDNN_ATTR_TENSOR_IS_VIRTUAL, false)) {
    shape = shape.dense(shape.type);
    operand.place = Operand::Place::work_space;
  }
  // The order of 16 by 16 is private to the library, which both writes and reads such a tensor.
  const long order = reader.integer(CUDNN_ATTR_TENSOR_REORDERING_MODE, CUDNN_TENSOR_REORDERING_NONE);
  require(reader.integer(CUDNN_ATTR_TENSOR_VECTOR_COUNT, 1) == 1 &&
              (order == CUDNN_TENSOR_REORDERING_NONE || order == CUDNN_TENSOR_REORDERING_F16x16),
          Problem::not_supported);
  reader.ignore({CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, CUDNN_ATTR_TENSOR_VECTORIZED_DIMENSION});
  reader.finish();
  return operand;
}

}  // namespace

Tensor Run::operator[](const Operand &operand) const {
  if (!operand.exists()) return operand.shape;
  require(addresses.contains(operand.id));
  void *const address = addresses.at(operand.id);
  return operand.place == Operand::Place::host ? uniform(number_at(address, operand.shape.type))
                                               : operand.shape.at(address);
}

Operand Operation::input(Attribute name) {
  return inputs.emplace_back(operand_of(child(name, CUDNN_BACKEND_TENSOR_DESCRIPTOR)));
}

Operand Operation::output(Attribute name) {
  outputs.push_back(operand_of(child(name, CUDNN_BACKEND_TENSOR_DESCRIPTOR)));
  require(outputs.back().place != Operand::Place::host);
  return outputs.back();
}

Plan::Plan(const std::vector<std::shared_ptr<const Descriptor>> &operations,
           Action (&action_of)(Operation &)) {
  std::vector<Step> steps;
  for (const auto &descriptor : operations) {
    Operation operation(*descriptor);
    const Action action = action_of(operation);
    operation.finish();
    steps.push_back({operation.inputs, operation.outputs, action});
  }
  put_in_order(std::move(steps));
  place_virtual_tensors();
}

// The given order is kept where it can be, since it tends to use a tensor soon after making it.
void Plan::put_in_order(std::vector<Step> waiting) {
  std::map<long, const Step *> makers;
  for (const Step &step : waiting) {
    for (const Operand &output : step.outputs) require(makers.emplace(output.id, &step).second);
  }
  std::map<const Step *, bool> is_placed;  // false while its inputs are being placed
  const auto place = [&](const auto &place, const Step &step) -> void {
    if (!is_placed.emplace(&step, false).second) return require(is_placed[&step]);
    for (const Operand &input : step.inputs) {
      const auto maker = makers.find(input.id);
      if (maker != makers.end() && maker->second != &step) {
        place(place, *maker->second);
      } else {
        require(input.place != Operand::Place::work_space);
      }
    }
    steps_.push_back(step);
    is_placed[&step] = true;
  };
  for (const Step &step : waiting) place(place, step);
}

// A tensor takes the smallest space that fits it, of those whose tensors have been used for the last time.
void Plan::place_virtual_tensors() {
  std::map<long, const Step *> last_users;
  for (const Step &step : steps_) {
    for (const auto *operands : {&step.inputs, &step.outputs}) {
      for (const Operand &operand : *operands) last_users[operand.id] = &step;
    }
  }
  std::multimap<long, long> vacant;  // offsets, by size
  std::map<long, long> taken;        // sizes, by id
  for (const Step &step : steps_) {
    for (const Operand &output : step.outputs) {
      if (output.place != Operand::Place::work_space) continue;
      const long bytes = (output.shape.bytes() + alignment - 1) / alignment * alignment;
      auto space = vacant.lower_bound(bytes);
      if (space == vacant.end())
        space = vacant.emplace(bytes, std::exchange(work_bytes_, work_bytes_ + bytes));
      taken[output.id] = space->first;
      offsets_[output.id] = space->second;
      vacant.erase(space);
    }
    std::erase_if(taken, [&](const auto &tensor) {
      if (last_users[tensor.first] == &step) vacant.emplace(tensor.second, offsets_[tensor.first]);
      return last_users[tensor.first] == &step;
    });
  }
}

void Plan::execute(Run run, char *work_space) const {
  require(work_space || work_bytes_ == 0);
  for (const auto &[id, offset] : offsets_) run.addresses[id] = work_space + offset;
  for (const Step &step : steps_) step.action(run);
}

}  // namespace scalepy::cuda_x::cudnn
