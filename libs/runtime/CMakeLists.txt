# The runtime API as a static and a shared library, and the driver API as a shared one. Each holds the core.
find_package(Threads REQUIRED)
include(zstandard.cmake)

add_library(runtime_settings INTERFACE)
target_include_directories(runtime_settings INTERFACE . .. ../include)
target_compile_definitions(runtime_settings INTERFACE SCALEPY_NO_OLDER_FORMS)
# Speed here is the vendor's; -O3 would only slow the install and every program's link.
target_compile_options(runtime_settings INTERFACE -O2 -fno-semantic-interposition)
target_link_libraries(runtime_settings INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB core_sources CONFIGURE_DEPENDS
  core/*.cpp layers/*.cpp portable/*.cpp backends/*/*.cpp interface/*.cpp os/*.cpp)
file(GLOB cudart_sources CONFIGURE_DEPENDS cudart/*.cpp)
file(GLOB cudart_12_sources CONFIGURE_DEPENDS cudart_12/*.cpp)
file(GLOB loader_sources CONFIGURE_DEPENDS loader/*.cpp)
file(GLOB openmp_sources CONFIGURE_DEPENDS openmp/*.cpp)
# Only the files that define the API's symbols are compiled twice: hidden, and to be exported.
file(GLOB cudart_symbols CONFIGURE_DEPENDS cudart/*entry_points.cpp cudart/arrays.cpp cudart/kernels.cpp
  cudart/registry.cpp)
list(REMOVE_ITEM cudart_sources ${cudart_symbols})

add_library(runtime_core OBJECT ${core_sources})
add_library(cudart_core OBJECT ${cudart_sources})
add_library(cudart_static STATIC ${cudart_symbols} cuda/entry_points.cpp)
add_library(scalepy_cudart SHARED ${cudart_symbols} ${cudart_12_sources})
add_library(scalepy_cuda SHARED cuda/nvtx.cpp cuda/entry_points.cpp)
add_library(scalepy_loader SHARED ${loader_sources})
add_library(cudadevrt STATIC ${openmp_sources})

# A binary that links the static library exports none of it, so its calls never bind to another CUDA runtime.
set_target_properties(runtime_core cudart_core cudart_static PROPERTIES CXX_VISIBILITY_PRESET hidden)

target_link_libraries(runtime_core PUBLIC runtime_settings)
target_link_libraries(cudart_core PUBLIC runtime_settings)
target_link_libraries(cudart_static PRIVATE runtime_core cudart_core)
target_link_libraries(scalepy_cudart PRIVATE runtime_core cudart_core)
target_link_libraries(scalepy_cuda PRIVATE runtime_core)
target_link_libraries(scalepy_loader PRIVATE runtime_settings)

# Most of a file's compile time is the standard library's templates. A unity build shares them, and is the
# quickest from nothing. In a developer's checkout, an edit should rebuild one file.
string(COMPARE NOTEQUAL "${SKBUILD_STATE}" editable is_built_once)
option(SCALEPY_RUNTIME_UNITY "Compile the runtime's sources in a few large batches" ${is_built_once})
if(SCALEPY_RUNTIME_UNITY)
  set_target_properties(runtime_core cudart_core scalepy_loader PROPERTIES UNITY_BUILD ON
    UNITY_BUILD_BATCH_SIZE 20)
endif()
target_precompile_headers(runtime_core PRIVATE
  <algorithm> <atomic> <chrono> <functional> <list> <map> <memory> <mutex> <optional> <set> <span> <string>
  <thread> <unordered_map> <vector>)
target_precompile_headers(cudart_core REUSE_FROM runtime_core)
target_precompile_headers(cudart_static REUSE_FROM runtime_core)

foreach(api cudart cuda)
  set(library scalepy_${api})
  # Wheels hold no symbolic links, so the file itself bears the soname.
  set_target_properties(${library} PROPERTIES SUFFIX .so.1)
  target_link_options(${library} PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/${api}/exports.map LINKER:-Bsymbolic)
endforeach()

target_link_options(scalepy_loader PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/loader/exports.map)

include(seal.cmake)

install(TARGETS cudadevrt cudart_static scalepy_cudart scalepy_cuda scalepy_loader
  DESTINATION ${SCALEPY_NATIVE})
