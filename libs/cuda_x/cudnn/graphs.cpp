// The functions of the graph API. Every graph that we can run has one engine, which has no knobs.
#include <span>

#include "cuda_x/cudnn/graph_operations.h"
#include "cuda_x/cudnn/tiles.h"

namespace scalepy::cuda_x::cudnn {
namespace {

constexpr long most_elements = 1 << 24;

Descriptor &descriptor_at(const void *handle) {
  return given(static_cast<Descriptor *>(const_cast<void *>(handle)));
}

const Descriptor &finalised(const void *handle) {
  require_that(descriptor_at(handle).is_final, CUDNN_STATUS_BAD_PARAM_NOT_FINALIZED);
  return descriptor_at(handle);
}

template <class T> Value one(cudnnBackendAttributeType_t type, T number) {
  return {type, 1, std::string(reinterpret_cast<const char *>(&number), sizeof number)};
}

Value one(const Descriptor &descriptor) {
  return {CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, "", {std::make_shared<Descriptor>(descriptor)}};
}

// Adds the attributes that a program may then ask for.
void complete(Descriptor &descriptor) {
  Reader reader(descriptor);
  auto &values = descriptor.values;
  const auto inherit = [&](Attribute name, cudnnBackendDescriptorType_t type) {
    descriptor.plan = reader.child(name, type).plan;
  };
  switch (descriptor.type) {
    case CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR:
      descriptor.plan =
          std::make_shared<Plan>(reader.value(CUDNN_ATTR_OPERATIONGRAPH_OPS).descriptors, action_of);
      values[CUDNN_ATTR_OPERATIONGRAPH_ENGINE_GLOBAL_COUNT] = one(CUDNN_TYPE_INT64, 1L);
      break;
    case CUDNN_BACKEND_ENGINE_DESCRIPTOR:
      inherit(CUDNN_ATTR_ENGINE_OPERATION_GRAPH, CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
      require(reader.integer(CUDNN_ATTR_ENGINE_GLOBAL_INDEX) == 0);
      values[CUDNN_ATTR_ENGINE_KNOB_INFO] =
          values[CUDNN_ATTR_ENGINE_LAYOUT_INFO] = {CUDNN_TYPE_BACKEND_DESCRIPTOR};
      values[CUDNN_ATTR_ENGINE_NUMERICAL_NOTE] = {CUDNN_TYPE_NUMERICAL_NOTE};
      values[CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE] = {CUDNN_TYPE_BEHAVIOR_NOTE};
      break;
    case CUDNN_BACKEND_ENGINECFG_DESCRIPTOR:
      inherit(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR);
      require(!reader.has(CUDNN_ATTR_ENGINECFG_KNOB_CHOICES), Problem::not_supported);
      values[CUDNN_ATTR_ENGINECFG_KNOB_CHOICES] =
          values[CUDNN_ATTR_ENGINECFG_INTERMEDIATE_INFO] = {CUDNN_TYPE_BACKEND_DESCRIPTOR};
      values[CUDNN_ATTR_ENGINECFG_WORKSPACE_SIZE] = one(CUDNN_TYPE_INT64, descriptor.plan->work_bytes());
      values[CUDNN_ATTR_ENGINECFG_SHARED_MEMORY_USED] = one(CUDNN_TYPE_INT32, most_shared_bytes);
      break;
    case CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR: {
      Descriptor engine = {CUDNN_BACKEND_ENGINE_DESCRIPTOR},
                 configuration = {CUDNN_BACKEND_ENGINECFG_DESCRIPTOR};
      engine.values[CUDNN_ATTR_ENGINE_OPERATION_GRAPH] = reader.value(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH);
      engine.values[CUDNN_ATTR_ENGINE_GLOBAL_INDEX] = one(CUDNN_TYPE_INT64, 0L);
      complete(engine);
      configuration.values[CUDNN_ATTR_ENGINECFG_ENGINE] = one(engine);
      complete(configuration);
      values[CUDNN_ATTR_ENGINEHEUR_RESULTS] = one(configuration);
      break;
    }
    case CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR:
      require(!reader.has(CUDNN_ATTR_EXECUTION_PLAN_JSON_REPRESENTATION), Problem::not_supported);
      inherit(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
      values[CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE] = one(CUDNN_TYPE_INT64, descriptor.plan->work_bytes());
      break;
    default: break;
  }
  descriptor.is_final = true;
}

}  // namespace

void create_descriptor(cudnnBackendDescriptorType_t type, void **handle) {
  require(unsigned(type) <= CUDNN_BACKEND_OPERATION_SOFTMAX_DESCRIPTOR, Problem::not_supported);
  given(handle) = new Descriptor{type};
}

void destroy_descriptor(void *handle) { delete static_cast<Descriptor *>(handle); }
void clear_descriptor(void *handle) { descriptor_at(handle) = {descriptor_at(handle).type}; }
void finalise_descriptor(void *handle) { complete(descriptor_at(handle)); }

void set_attribute(void *handle, Attribute name, cudnnBackendAttributeType_t type, long count,
                   const void *elements) {
  require(count >= 0 && count <= most_elements && (elements || count == 0));
  require_that(!descriptor_at(handle).is_final, CUDNN_STATUS_NOT_INITIALIZED);
  Value value = {type, count};
  if (type == CUDNN_TYPE_BACKEND_DESCRIPTOR) {
    for (const void *element : std::span(static_cast<void *const *>(elements), count))
      value.descriptors.push_back(std::make_shared<Descriptor>(finalised(element)));
  } else if (count != 0) {
    value.bytes.assign(static_cast<const char *>(elements), count * element_bytes(type));
  }
  descriptor_at(handle).values[name] = std::move(value);
}

// With no room, the count is of all that there are.
void get_attribute(const void *handle, Attribute name, cudnnBackendAttributeType_t type, long room,
                   long *count, void *elements) {
  const auto &values = finalised(handle).values;
  require(values.contains(name), Problem::not_supported);
  const Value &value = values.at(name);
  require_that(type == value.type, CUDNN_STATUS_BAD_PARAM_ATTRIBUTE_TYPE);
  const long copied = elements ? std::clamp(room, 0L, value.count) : 0;
  tell(count, elements && room > 0 ? copied : value.count);
  if (type != CUDNN_TYPE_BACKEND_DESCRIPTOR)
    return void(value.bytes.copy(static_cast<char *>(elements), copied * element_bytes(type)));
  for (long index = 0; index < copied; ++index) {
    Descriptor &target = descriptor_at(static_cast<void **>(elements)[index]);
    require(target.type == value.descriptors[index]->type);
    target = *value.descriptors[index];
  }
}

void execute(Handle handle, const void *plan, const void *arguments) {
  require(finalised(plan).type == CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
  Reader pack(finalised(arguments));
  const Sizes ids = pack.integers(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS),
              addresses = pack.integers(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS);
  char *const work_space = reinterpret_cast<char *>(pack.integer(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, 0));
  pack.finish();
  require(ids.size() == addresses.size());
  Run run = {handle, stream_of(handle)};
  for (size_t index = 0; index < ids.size(); ++index)
    run.addresses[ids[index]] = reinterpret_cast<void *>(addresses[index]);
  descriptor_at(plan).plan->execute(std::move(run), work_space);
}

}  // namespace scalepy::cuda_x::cudnn
