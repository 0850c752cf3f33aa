// A graph's operations run one after the other, and its virtual tensors lie in the work space.
#pragma once

#include <functional>

#include "cuda_x/cudnn/graph_descriptors.h"

namespace scalepy::cuda_x::cudnn {

struct Operand {
  enum class Place { nowhere, device, host, work_space };

  Tensor shape;
  Place place = Place::nowhere;  // and then the shape is a uniform value
  long id = 0;

  bool exists() const { return place != Place::nowhere; }
};

// One execution.
struct Run {
  Handle handle;
  cudaStream_t stream;
  std::map<long, void *> addresses;  // by id

  Tensor operator[](const Operand &operand) const;
};

using Action = std::function<void(const Run &)>;

// Reads an operation's descriptor, and notes its tensors.
class Operation : public Reader {
 public:
  using Reader::Reader;

  Operand input(Attribute name);
  Operand output(Attribute name);
  Operand input(Attribute name, double otherwise) {
    return has(name) ? input(name) : Operand{uniform(otherwise)};
  }
  Operand output_if_wanted(Attribute name) { return has(name) ? output(name) : Operand{uniform(0)}; }

  std::vector<Operand> inputs, outputs;
};

class Plan {
 public:
  // Throws if the graph has an operation or an attribute that we lack.
  Plan(const std::vector<std::shared_ptr<const Descriptor>> &operations, Action (&action_of)(Operation &));

  long work_bytes() const { return work_bytes_; }
  void execute(Run run, char *work_space) const;

 private:
  struct Step {
    std::vector<Operand> inputs, outputs;
    Action action;
  };

  void put_in_order(std::vector<Step> waiting);
  void place_virtual_tensors();

  std::vector<Step> steps_;
  std::map<long, long> offsets_;  // of the virtual tensors, by id
  long work_bytes_ = 0;
};

}  // namespace scalepy::cuda_x::cudnn
