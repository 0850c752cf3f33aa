# The stand-in for ROCm's HSA runtime. ROCm exists for x86-64 only, and so does this.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS check/*.cpp hsa/*.cpp isa/*.cpp loader/*.cpp machine/*.cpp os/*.cpp
  tools/*.cpp)
add_library(scalepy_emulator SHARED ${sources} ../runtime/os/loaded_files.cpp)
target_include_directories(scalepy_emulator PRIVATE . .. ../runtime)
target_precompile_headers(scalepy_emulator PRIVATE
  <algorithm> <array> <atomic> <bit> <cmath> <functional> <map> <memory> <mutex> <optional> <span> <string>
  <thread> <unordered_map> <vector>)
# Contraction would change results. The other floating-point options let the lane loops vectorise.
target_compile_options(scalepy_emulator PRIVATE
  -O2 -march=x86-64-v3 -ftree-vectorize -ffp-contract=off -fno-math-errno -fno-trapping-math
  -fno-semantic-interposition -fno-strict-aliasing)
target_link_options(scalepy_emulator PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
  "LINKER:--no-undefined")
find_package(Threads REQUIRED)
target_link_libraries(scalepy_emulator PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
install(TARGETS scalepy_emulator DESTINATION ${SCALEPY_NATIVE})
