// Potentials and forces among charged particles, in double precision. Space is cut into boxes, and one
// block gathers what its box feels from itself and the boxes that touch it.
// Usage: lavaMD BOXES_ALONG_AN_EDGE

#include "workload.cuh"

constexpr int kBlock = 128;
constexpr int kPerBox = 100;
constexpr int kMostChecked = 2000;

struct Particle {
  double x, y, z, charge;
};

struct Field {
  double x, y, z, potential;
};

struct Box {
  int neighbour_count;
  int neighbours[27];
};

__host__ __device__ inline void interact(Field &field, const Particle &own, const Particle &other,
                                         double decay) {
  double dx = own.x - other.x, dy = own.y - other.y, dz = own.z - other.z;
  double potential = other.charge * exp(-decay * (dx * dx + dy * dy + dz * dz));
  double strength = 2 * decay * potential;
  field.potential += potential;
  field.x += strength * dx;
  field.y += strength * dy;
  field.z += strength * dz;
}

__global__ void find_fields(const Box *boxes, const Particle *particles, Field *fields, double decay) {
  __shared__ Particle others[kPerBox];
  const Box &box = boxes[blockIdx.x];
  int own = blockIdx.x * kPerBox + threadIdx.x;
  bool active = threadIdx.x < kPerBox;
  for (int n = 0; n < box.neighbour_count; n++) {
    if (active) others[threadIdx.x] = particles[box.neighbours[n] * kPerBox + threadIdx.x];
    __syncthreads();
    if (active) {
      Particle particle = particles[own];
      Field field = fields[own];
      for (int i = 0; i < kPerBox; i++) interact(field, particle, others[i], decay);
      fields[own] = field;
    }
    __syncthreads();
  }
}

static void generate(Box *boxes, Particle *particles, int edge) {
  Random random;
  for (int index = 0; index < edge * edge * edge; index++) {
    int x = index % edge, y = index / edge % edge, z = index / edge / edge;
    Box &box = boxes[index];
    for (int n = 0; n < 27; n++) {
      int nx = x + n % 3 - 1, ny = y + n / 3 % 3 - 1, nz = z + n / 9 - 1;
      if (min(nx, min(ny, nz)) < 0 || max(nx, max(ny, nz)) >= edge) continue;
      box.neighbours[box.neighbour_count++] = (nz * edge + ny) * edge + nx;
    }
    for (int i = 0; i < kPerBox; i++) {
      particles[index * kPerBox + i] = {x + random.between(0, 1), y + random.between(0, 1),
                                        z + random.between(0, 1), random.between(0.1f, 1)};
    }
  }
}

static void check_sample(Verdict &verdict, const Box *boxes, const HostArray<Particle> &particles,
                         const Field *fields, double decay) {
  int count = (int)particles.size();
  for (int own = 0; own < count; own += count / kMostChecked | 1) {
    const Box &box = boxes[own / kPerBox];
    Field expected = {};
    for (int i = 0; i < box.neighbour_count * kPerBox; i++) {
      interact(expected, particles[own], particles[box.neighbours[i / kPerBox] * kPerBox + i % kPerBox],
               decay);
    }
    verdict.expect("potential", own, fields[own].potential, expected.potential, 1e-10);
    verdict.expect("x", own, fields[own].x, expected.x, 1e-10);
    verdict.expect("y", own, fields[own].y, expected.y, 1e-10);
    verdict.expect("z", own, fields[own].z, expected.z, 1e-10);
  }
}

int main(int argc, char **argv) {
  int edge = Arguments(argc, argv).next("boxes along an edge");
  int box_count = edge * edge * edge, count = box_count * kPerBox;
  double decay = 0.5;
  HostArray<Box> boxes(box_count);
  HostArray<Particle> particles(count);
  HostArray<Field> fields(count);
  generate(boxes, particles, edge);

  DeviceArray<Box> device_boxes(boxes);
  DeviceArray<Particle> device_particles(particles);
  DeviceArray<Field> device_fields(fields);
  find_fields<<<box_count, kBlock>>>(device_boxes, device_particles, device_fields, decay);
  device_fields.download(fields);

  Verdict verdict;
  check_sample(verdict, boxes, particles, fields, decay);
  // Action equals reaction, so the forces cancel: this covers the particles outside the sample.
  double net_force = 0;
  for (int i = 0; i < count; i++)
    net_force += particles[i].charge * (fields[i].x + fields[i].y + fields[i].z);
  verdict.expect("net force", 0, net_force, 0, 1e-10 * count);
  return verdict.finish();
}
