cmake_minimum_required(VERSION 3.20)
project(example LANGUAGES CXX)
find_package(CUDA REQUIRED)

set(CUDA_SEPARABLE_COMPILATION ON)
cuda_add_executable(example ../main.cu ../scale.cu ../report.cpp)
cuda_add_cublas_to_target(example)
