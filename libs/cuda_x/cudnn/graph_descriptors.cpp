#include "cuda_x/cudnn/graph_descriptors.h"

namespace scalepy::cuda_x::cudnn {

size_t element_bytes(cudnnBackendAttributeType_t type) {
  switch (type) {
    case CUDNN_TYPE_BOOLEAN:
    case CUDNN_TYPE_CHAR: return 1;
    case CUDNN_TYPE_HANDLE:
    case CUDNN_TYPE_INT64:
    case CUDNN_TYPE_DOUBLE:
    case CUDNN_TYPE_VOID_PTR:
    case CUDNN_TYPE_BACKEND_DESCRIPTOR: return 8;
    case CUDNN_TYPE_FRACTION: return sizeof(cudnnFraction_t);
    default: return 4;
  }
}

const Value &Reader::value(Attribute name) {
  require(has(name));
  read_.insert(name);
  return descriptor_.values.at(name);
}

Sizes Reader::integers(Attribute name) {
  const Value &found = value(name);
  const size_t size = element_bytes(found.type);
  require_that(found.descriptors.empty() && size <= 8 && found.type != CUDNN_TYPE_FLOAT &&
                   found.type != CUDNN_TYPE_DOUBLE,
               CUDNN_STATUS_BAD_PARAM_ATTRIBUTE_TYPE);
  Sizes numbers(found.count);
  for (long index = 0; index < found.count; ++index)
    std::memcpy(&numbers[index], &found.bytes[index * size], size);
  return numbers;
}

double Reader::number(Attribute name, double otherwise) {
  if (!has(name)) return otherwise;
  const Value &found = value(name);
  if (found.type != CUDNN_TYPE_FLOAT && found.type != CUDNN_TYPE_DOUBLE) return integer(name);
  return number_at(found.bytes.data(), found.type == CUDNN_TYPE_FLOAT ? CUDNN_DATA_FLOAT : CUDNN_DATA_DOUBLE);
}

const Descriptor &Reader::child(Attribute name, cudnnBackendDescriptorType_t type) {
  const auto &descriptors = value(name).descriptors;
  require(descriptors.size() == 1 && descriptors[0]->type == type);
  return *descriptors[0];
}

void Reader::finish() const {
  for (const auto &[name, value] : descriptor_.values)
    require(value.count == 0 || read_.contains(name), Problem::not_supported);
}

}  // namespace scalepy::cuda_x::cudnn
