// A descriptor of the graph API is a list of attributes. It holds copies of the descriptors that it is given.
#pragma once

#include <cstring>
#include <map>
#include <set>

#include "cuda_x/cudnn/descriptors.h"

namespace scalepy::cuda_x::cudnn {

using Attribute = cudnnBackendAttributeName_t;

struct Descriptor;
class Plan;

struct Value {
  cudnnBackendAttributeType_t type;
  long count = 0;
  std::string bytes;
  std::vector<std::shared_ptr<const Descriptor>> descriptors;
};

struct Descriptor {
  cudnnBackendDescriptorType_t type;
  bool is_final = false;
  std::map<Attribute, Value> values;
  std::shared_ptr<const Plan> plan;  // of a graph of operations, and of all that is made from one
};

// Notes which attributes have been read, so that none can be ignored without a word.
class Reader {
 public:
  explicit Reader(const Descriptor &descriptor) : descriptor_(descriptor) {}

  cudnnBackendDescriptorType_t type() const { return descriptor_.type; }
  bool has(Attribute name) const {
    return descriptor_.values.contains(name) && descriptor_.values.at(name).count != 0;
  }
  void ignore(std::initializer_list<Attribute> names) { read_.insert(names); }

  // Whole numbers, truths, enumerations or addresses.
  Sizes integers(Attribute name);
  long integer(Attribute name) { return integers(name)[0]; }
  long integer(Attribute name, long otherwise) { return has(name) ? integer(name) : otherwise; }
  double number(Attribute name, double otherwise);
  const Value &value(Attribute name);
  const Descriptor &child(Attribute name, cudnnBackendDescriptorType_t type);

  // Throws if an attribute was not read.
  void finish() const;

 private:
  const Descriptor &descriptor_;
  std::set<Attribute> read_;
};

size_t element_bytes(cudnnBackendAttributeType_t type);

}  // namespace scalepy::cuda_x::cudnn
