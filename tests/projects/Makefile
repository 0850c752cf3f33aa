NVCC ?= nvcc

build/example: build/main.o build/scale.o report.cpp
	$(NVCC) -arch=sm_35 $^ -lcublas -o $@

build/%.o: %.cu
	mkdir -p build
	$(NVCC) -arch=sm_35 -O2 -MD -dc $< -o $@

-include build/*.d
