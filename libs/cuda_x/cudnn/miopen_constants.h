// Every value that we pass to MIOpen or get from it, under its name there if it has one.
#pragma once

namespace scalepy::cuda_x {

inline constexpr int MIOPEN_CONVOLUTION_ATTRIB_DETERMINISTIC = 1;
inline constexpr int miopenBFloat16 = 5;
inline constexpr int miopenConvolution = 0;
inline constexpr int miopenFloat = 1;
inline constexpr int miopenHalf = 0;
inline constexpr int miopenStatusAllocFailed = 4;
inline constexpr int miopenStatusBadParm = 3;
inline constexpr int miopenStatusNotImplemented = 6;

// The ConvDirectNaiveConv solvers. MIOpen's databases hold these numbers, so they don't change.
inline constexpr unsigned first_reference_solution = 85, last_reference_solution = 87;

}  // namespace scalepy::cuda_x
