// A scalepy command that stays, to serve one request after another. Starting Python takes far longer than
// finding a kernel in the cache. scalepy/tools/ptx_server.py is the other end.
#pragma once

#include <functional>

#include "os/command.h"

namespace scalepy::os {

// Like Workspace::run. Each thread that asks at the same time gets a process of its own. `on_waiting` is
// called after every second without an answer.
Workspace::Outcome ask_resident_command(const Workspace &workspace, const std::vector<std::string> &request,
                                        const std::function<void()> &on_waiting);

}  // namespace scalepy::os
