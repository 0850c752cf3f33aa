// Makes PTX use the global variables of a module that is already loaded from it.
#pragma once

#include <cuda.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace scalepy::nvidia {

// `space` is ".global" or ".const".
std::vector<std::string> variables_in(std::string_view ptx, std::string_view space);

// The global variables give way to a register in each function, which has the name and holds the address.
// Constants lose their first values.
std::string with_addresses(std::string_view ptx, const std::map<std::string, CUdeviceptr> &addresses);

}  // namespace scalepy::nvidia
