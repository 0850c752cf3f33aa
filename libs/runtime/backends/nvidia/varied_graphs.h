// Puts variants into executable graphs.
//
// The program's own graph keeps the general kernels, since it can be read back. Once that has been
// instantiated or has updated an executable graph, a clone that has the variants updates the executable graph
// again.
#pragma once

#include "interface/driver.h"

namespace scalepy::nvidia {

void add_graph_variants(Drivers &own);

}  // namespace scalepy::nvidia
