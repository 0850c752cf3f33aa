// Keeps the process alive when a kernel that runs on its own processors uses a bad address.
#pragma once

#include <functional>
#include <thread>

namespace scalepy::os {

// A thread in which kernels may run, as they may in any that it starts. It takes no signals but its faults.
std::thread start_device_thread(std::function<void()> body);

// For the program's own code, which such a thread calls back.
void run_as_host(const std::function<void()> &body);

// From now on, a device thread that faults reports the address and then sleeps for good. Any other thread's
// fault goes where it went before.
void catch_device_faults(void (*report)(const void *address));

}  // namespace scalepy::os
