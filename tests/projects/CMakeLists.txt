cmake_minimum_required(VERSION 3.20)
project(example LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(scale STATIC scale.cu)
add_executable(example main.cu report.cpp)
set_target_properties(scale example PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "75;80;90")
target_link_libraries(example PRIVATE scale CUDA::cublas)
