project('example', 'cpp', 'cuda')
executable('example', 'main.cu', 'scale.cu', 'report.cpp', cuda_args: '-rdc=true', dependencies: dependency('cuda', modules: ['cublas']))
