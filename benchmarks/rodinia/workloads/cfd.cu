// The Euler equations of compressible flow by finite volumes: an unstructured mesh of four-faced cells,
// Rusanov fluxes, local time steps and three-stage Runge-Kutta.
// Usage: cfd COPIES ITERATIONS
//
// The mesh is a torus of COPIES by COPIES equal patches. All patches have the answer of a torus of one,
// which is what the CPU solves.

#include "workload.cuh"

constexpr int kBlock = 192;
constexpr int kPatch = 23;
constexpr int kFaces = 4;
constexpr int kStages = 3;
constexpr int kVariables = 5;  // Density, momentum in x, y and z, and energy.
constexpr int kWall = -1, kFarField = -2;
constexpr float kGamma = 1.4f;

struct State {
  float value[kVariables];
};

constexpr State kFreeStream = {{1.4f, 0.7f, 0.14f, 0.07f, 2.7f}};
__constant__ State free_stream;

// Every array holds one value for all cells, then the next value for all cells.
struct Mesh {
  int cells;
  const int *neighbours;
  const float *normals;
  const float *volumes;
};

struct Gas {
  State state;
  float3 velocity;
  float pressure, wave_speed;

  __host__ __device__ explicit Gas(const State &from) : state(from) {
    float density = from.value[0];
    velocity = make_float3(from.value[1] / density, from.value[2] / density, from.value[3] / density);
    float speed_squared = velocity.x * velocity.x + velocity.y * velocity.y + velocity.z * velocity.z;
    pressure = (kGamma - 1) * (from.value[4] - 0.5f * density * speed_squared);
    wave_speed = sqrtf(speed_squared) + sqrtf(kGamma * pressure / density);
  }

  __host__ __device__ State flux(float3 normal) const {
    float outflow = velocity.x * normal.x + velocity.y * normal.y + velocity.z * normal.z;
    return {{state.value[0] * outflow, state.value[1] * outflow + pressure * normal.x,
             state.value[2] * outflow + pressure * normal.y, state.value[3] * outflow + pressure * normal.z,
             (state.value[4] + pressure) * outflow}};
  }
};

__host__ __device__ inline Gas gas_in(const Mesh &mesh, const float *states, int cell) {
  State state;
  for (int v = 0; v < kVariables; v++) state.value[v] = states[v * mesh.cells + cell];
  return Gas(state);
}

__host__ __device__ inline float step_factor(const Mesh &mesh, const float *states, int cell) {
  return 0.25f / (sqrtf(mesh.volumes[cell]) * gas_in(mesh, states, cell).wave_speed);
}

__host__ __device__ inline void sum_fluxes(const Mesh &mesh, const State &outside, const float *states,
                                           float *fluxes, int cell) {
  Gas own = gas_in(mesh, states, cell);
  State total = {};
  for (int face = 0; face < kFaces; face++) {
    int neighbour = mesh.neighbours[face * mesh.cells + cell];
    const float *components = mesh.normals + 3 * face * mesh.cells + cell;
    float3 normal = make_float3(components[0], components[mesh.cells], components[2 * mesh.cells]);
    if (neighbour == kWall) {
      total.value[1] += own.pressure * normal.x;
      total.value[2] += own.pressure * normal.y;
      total.value[3] += own.pressure * normal.z;
      continue;
    }
    Gas other = neighbour == kFarField ? Gas(outside) : gas_in(mesh, states, neighbour);
    float area = sqrtf(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z);
    float damping = area * fmaxf(own.wave_speed, other.wave_speed);
    State leaving = own.flux(normal), arriving = other.flux(normal);
    for (int v = 0; v < kVariables; v++) {
      float jump = other.state.value[v] - own.state.value[v];
      total.value[v] += 0.5f * (leaving.value[v] + arriving.value[v] - damping * jump);
    }
  }
  for (int v = 0; v < kVariables; v++) fluxes[v * mesh.cells + cell] = total.value[v];
}

__host__ __device__ inline void apply_stage(int cells, int stage, const float *factors, const float *fluxes,
                                            const float *old, float *states, int cell) {
  float factor = factors[cell] / (kStages - stage);
  for (int i = cell; i < kVariables * cells; i += cells) states[i] = old[i] - factor * fluxes[i];
}

__global__ void find_step_factors(Mesh mesh, const float *states, float *factors) {
  int cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell < mesh.cells) factors[cell] = step_factor(mesh, states, cell);
}

__global__ void find_fluxes(Mesh mesh, const float *states, float *fluxes) {
  int cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell < mesh.cells) sum_fluxes(mesh, free_stream, states, fluxes, cell);
}

__global__ void advance(int cells, int stage, const float *factors, const float *fluxes, const float *old,
                        float *states) {
  int cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell < cells) apply_stage(cells, stage, factors, fluxes, old, states, cell);
}

struct Problem {
  int side, cells;
  HostArray<int> neighbours;
  HostArray<float> normals, volumes, states;

  explicit Problem(int copies)
      : side(copies * kPatch),
        cells(side * side),
        neighbours(kFaces * cells),
        normals(3 * kFaces * cells),
        volumes(cells),
        states(kVariables * cells) {
    for (int cell = 0; cell < cells; cell++) generate(cell);
  }

  int in_patch(int cell) const { return cell / side % kPatch * kPatch + cell % kPatch; }

  void generate(int cell) {
    static const int offsets[kFaces][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    Random random((uint64_t)in_patch(cell) * in_patch(cell) * 7919);
    volumes[cell] = random.between(0.8f, 1.2f);
    for (int v = 0; v < kVariables; v++) {
      states[v * cells + cell] = kFreeStream.value[v] * random.between(0.9f, 1.1f);
    }
    for (int face = 0; face < kFaces; face++) {
      int dx = offsets[face][0], dy = offsets[face][1];
      int other = (cell / side + dy + side) % side * side + (cell % side + dx + side) % side;
      // Both cells of a face agree on its kind: a few are baffles, and a few open to the free stream.
      int kind = (in_patch(cell) + in_patch(other)) % 37;
      neighbours[face * cells + cell] = kind == 0 ? kWall : kind == 1 ? kFarField : other;
      const float normal[3] = {dx + 0.1f * dy, 0.9f * dy, 0.2f * dx - 0.1f * dy};
      for (int axis = 0; axis < 3; axis++) normals[(3 * face + axis) * cells + cell] = normal[axis];
    }
  }
};

static void solve_on_gpu(Problem &problem, int iterations) {
  int cells = problem.cells, blocks = blocks_for(cells, kBlock);
  size_t size = problem.states.size();
  DeviceArray<int> neighbours(problem.neighbours);
  DeviceArray<float> normals(problem.normals), volumes(problem.volumes), states(problem.states);
  DeviceArray<float> old(size), fluxes(size), factors(cells);
  Mesh mesh = {cells, neighbours, normals, volumes};
  CUDA_CHECK(cudaMemcpyToSymbol(free_stream, &kFreeStream, sizeof(State)));
  for (int iteration = 0; iteration < iterations; iteration++) {
    CUDA_CHECK(cudaMemcpy(old, states, size * sizeof(float), cudaMemcpyDeviceToDevice));
    find_step_factors<<<blocks, kBlock>>>(mesh, states, factors);
    for (int stage = 0; stage < kStages; stage++) {
      find_fluxes<<<blocks, kBlock>>>(mesh, states, fluxes);
      advance<<<blocks, kBlock>>>(cells, stage, factors, fluxes, old, states);
    }
  }
  states.download(problem.states);
}

static void solve_on_cpu(Problem &problem, int iterations) {
  int cells = problem.cells;
  HostArray<float> fluxes(problem.states.size()), factors(cells);
  Mesh mesh = {cells, problem.neighbours, problem.normals, problem.volumes};
  for (int iteration = 0; iteration < iterations; iteration++) {
    HostArray<float> old(problem.states);
    for (int cell = 0; cell < cells; cell++) factors[cell] = step_factor(mesh, old, cell);
    for (int stage = 0; stage < kStages; stage++) {
      for (int cell = 0; cell < cells; cell++) sum_fluxes(mesh, kFreeStream, problem.states, fluxes, cell);
      for (int cell = 0; cell < cells; cell++) {
        apply_stage(cells, stage, factors, fluxes, old, problem.states, cell);
      }
    }
  }
}

int main(int argc, char **argv) {
  Arguments arguments(argc, argv);
  int copies = arguments.next("copies"), iterations = arguments.next("iterations");
  Problem problem(copies), patch(1);

  solve_on_gpu(problem, iterations);

  solve_on_cpu(patch, iterations);
  Verdict verdict;
  for (int i = 0; i < kVariables * problem.cells; i++) {
    float expected = patch.states[i / problem.cells * patch.cells + problem.in_patch(i % problem.cells)];
    verdict.expect("state", i, problem.states[i], expected, 1e-4);
  }
  return verdict.finish();
}
