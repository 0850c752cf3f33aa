// Every texture and surface function passes its arguments on in the right order. Each texel holds its own
// place: x + 10 y + 100 slice + 10000 level. Scalepy also runs them all through references.
#include <algorithm>
#include <cstdio>
#include <vector>

constexpr int side = 8;
enum Geometry { one, two, three, one_layered, two_layered, cube, cube_layered, geometry_count };
struct Objects {
  unsigned long long of[geometry_count];
};

cudaMipmappedArray_t make_array(int geometry) {
  const int heights[] = {0, side, side, 0, side, side, side}, depths[] = {0, 0, side, 3, 3, 6, 12};
  const bool layered = geometry == one_layered || geometry == two_layered || geometry == cube_layered;
  const unsigned flags = cudaArraySurfaceLoadStore | layered * cudaArrayLayered | (geometry >= cube) * cudaArrayCubemap;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMipmappedArray_t mipmap;
  cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(side, heights[geometry], depths[geometry]), 2, flags);
  for (int level = 0; level < 2; level++) {
    const int width = side >> level, height = std::max(1, heights[geometry] >> level);
    const int depth = std::max(1, depths[geometry] >> (geometry == three ? level : 0));
    std::vector<float> texels;
    for (int n = 0; n < width * height * depth; n++)
      texels.push_back(n % width + 10 * (n / width % height) + 100 * (n / width / height) + 10000 * level);
    cudaMemcpy3DParms copy = {};
    cudaGetMipmappedArrayLevel(&copy.dstArray, mipmap, level);
    copy.srcPtr = make_cudaPitchedPtr(texels.data(), 4 * width, width, height);
    copy.extent = make_cudaExtent(width, height, depth);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
  }
  return mipmap;
}

__device__ float results[64];
__device__ int result_count;
__device__ void put(float value) { results[result_count++] = value; }

void report(const char *label) {
  float values[64];
  int count = 0, zero = 0;
  cudaMemcpyFromSymbol(values, results, sizeof values);
  cudaMemcpyFromSymbol(&count, result_count, sizeof count);
  cudaMemcpyToSymbol(result_count, &zero, sizeof zero);
  printf("%s (%s):", label, cudaGetErrorName(cudaGetLastError()));
  for (int n = 0; n < count; n++) printf(" %g", values[n]);
  printf("\n");
}

#define FETCH(name, gradient, ...)   \
  put(name TYPE(__VA_ARGS__));        \
  put(name##Lod TYPE(__VA_ARGS__, 1)); \
  put(name##Grad TYPE(__VA_ARGS__, gradient, gradient))
#define FETCH_ALL(t1, t2, t3, t1_layered, t2_layered, t_cube, t_cube_layered)  \
  const float x = 0.2f, y = 0.45f, z = 0.8f;                                   \
  const float2 flat = {0, 0.25f};                                              \
  const float4 deep = {0, 0, 0.25f, 0}, wide = {0.5f, 0.5f, 0, 0};             \
  FETCH(tex1D, 0.25f, t1, x);                                                  \
  FETCH(tex2D, flat, t2, x, y);                                                \
  FETCH(tex3D, deep, t3, x, y, z);                                             \
  FETCH(tex1DLayered, 0.25f, t1_layered, x, 2);                                \
  FETCH(tex2DLayered, flat, t2_layered, x, y, 2);                              \
  FETCH(texCubemap, wide, t_cube, x, y, z);                                    \
  FETCH(texCubemapLayered, wide, t_cube_layered, x, y, -z, 1)

__global__ void fetch_objects(Objects t) {
#define TYPE <float>
  FETCH_ALL(t.of[0], t.of[1], t.of[2], t.of[3], t.of[4], t.of[5], t.of[6]);
#undef TYPE
}

__global__ void other_forms(cudaTextureObject_t flat, cudaTextureObject_t bytes) {
  float stored;
  bool resident = false;
  tex2D(&stored, flat, 0.9f, 0.2f);
  put(stored);
  put(tex2DLod<float>(flat, 0.9f, 0.3f, 1, &resident));
  put(resident);
  const float4 corners = tex2Dgather<float4>(flat, 0.25f, 0.5f);
  put(corners.x), put(corners.y), put(corners.z), put(corners.w);
  put(tex2Dgather<float4>(flat, 0.25f, 0.5f, 1).x);
  const char4 four = tex1Dfetch<char4>(bytes, 1);
  put(four.x), put(four.y), put(four.z), put(four.w);
  put(tex1Dfetch<signed char>(bytes, 0));
  put(tex1Dfetch<short2>(bytes, 0).y);
  put(tex1Dfetch<int>(bytes, 2));
}

#define ACCESS(type, ...)                                                  \
  surf##type##write(surf##type##read<float>(__VA_ARGS__) + 1, __VA_ARGS__); \
  surf##type##read(&value, __VA_ARGS__);                                   \
  surf##type##write(value - 1, __VA_ARGS__);                               \
  put(value)
#define ACCESS_ALL(s1, s2, s3, s1_layered, s2_layered, s_cube, s_cube_layered) \
  float value;                                                                 \
  ACCESS(1D, s1, 12);                                                          \
  ACCESS(2D, s2, 12, 5);                                                       \
  ACCESS(3D, s3, 12, 5, 7);                                                    \
  ACCESS(1DLayered, s1_layered, 12, 2);                                        \
  ACCESS(2DLayered, s2_layered, 12, 5, 2);                                     \
  ACCESS(Cubemap, s_cube, 12, 5, 4);                                           \
  ACCESS(CubemapLayered, s_cube_layered, 12, 5, 10);                           \
  put(surf2Dread<float>(s2, 400, 400, cudaBoundaryModeClamp));                 \
  put(surf2Dread<float>(s2, 400, 0, cudaBoundaryModeZero));                    \
  put(surf2Dread<float4>(s2, 16, 1).w);                                        \
  put(surf2Dread<float2>(s2, 8, 1).y);                                         \
  put(surf2Dread<short>(s2, 6, 0));                                            \
  put(surf2Dread<signed char>(s2, 6, 0))

__global__ void access_objects(Objects s) {
  ACCESS_ALL(s.of[0], s.of[1], s.of[2], s.of[3], s.of[4], s.of[5], s.of[6]);
}

#ifdef __SCALEPY__
#define EACH_TYPE(X) X(1D, 0) X(2D, 1) X(3D, 2) X(1DLayered, 3) X(2DLayered, 4) X(Cubemap, 5) X(CubemapLayered, 6)
#define DECLARE(type, n)                           \
  texture<float, cudaTextureType##type> texture##n; \
  surface<void, cudaSurfaceType##type> surface##n;
EACH_TYPE(DECLARE)

__global__ void fetch_references() {
#define TYPE
  FETCH_ALL(texture0, texture1, texture2, texture3, texture4, texture5, texture6);
}

__global__ void access_references() {
  ACCESS_ALL(surface0, surface1, surface2, surface3, surface4, surface5, surface6);
}
#endif

int main() {
  Objects textures, surfaces;
  cudaMipmappedArray_t mipmaps[geometry_count];
  cudaArray_t arrays[geometry_count];
  for (int geometry = 0; geometry < geometry_count; geometry++) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeMipmappedArray;
    resource.res.mipmap.mipmap = mipmaps[geometry] = make_array(geometry);
    cudaTextureDesc settings = {};
    settings.normalizedCoords = 1;
    settings.maxMipmapLevelClamp = 1;
    cudaCreateTextureObject(&textures.of[geometry], &resource, &settings, nullptr);
    cudaGetMipmappedArrayLevel(&arrays[geometry], mipmaps[geometry], 0);
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = arrays[geometry];
    cudaCreateSurfaceObject(&surfaces.of[geometry], &resource);
  }
  fetch_objects<<<1, 1>>>(textures);
  report("texture objects");
  access_objects<<<1, 1>>>(surfaces);
  report("surface objects");

  const signed char bytes[] = {-1, -2, 3, 4, 5, -6, 7, -8};
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {nullptr, cudaCreateChannelDesc<char4>(), sizeof bytes};
  cudaMalloc(&resource.res.linear.devPtr, sizeof bytes);
  cudaMemcpy(resource.res.linear.devPtr, bytes, sizeof bytes, cudaMemcpyHostToDevice);
  const cudaTextureDesc plain = {};
  cudaTextureObject_t linear;
  cudaCreateTextureObject(&linear, &resource, &plain, nullptr);
  other_forms<<<1, 1>>>(textures.of[two], linear);
  report("other forms");

  // nvcc has no references, so it records the objects' results for them.
#ifdef __SCALEPY__
#define BIND(type, n)                                    \
  texture##n.normalized = 1;                             \
  texture##n.maxMipmapLevelClamp = 1;                    \
  cudaBindTextureToMipmappedArray(texture##n, mipmaps[n]); \
  cudaBindSurfaceToArray(surface##n, arrays[n]);
  EACH_TYPE(BIND)
  fetch_references<<<1, 1>>>();
  report("texture references");
  access_references<<<1, 1>>>();
#else
  fetch_objects<<<1, 1>>>(textures);
  report("texture references");
  access_objects<<<1, 1>>>(surfaces);
#endif
  report("surface references");
}
