__device__ float scaled(float value) { return 3 * value; }
