#include "os/faults.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstring>

#include "os/process.h"

namespace scalepy::os {
namespace {

// A thread inherits its name, which so marks those that a driver starts too.
constexpr char device_thread_name[] = "scalepy-device", host_thread_name[] = "scalepy-host";

void (*report_fault)(const void *) = nullptr;
constinit struct sigaction earlier_action = {};

void on_fault(int signal, siginfo_t *fault, void *context) {
  char name[16] = "";
  prctl(PR_GET_NAME, name);
  if (std::strcmp(name, device_thread_name) == 0) {
    report_fault(fault->si_addr);
    while (true) pause();
  }
  if (earlier_action.sa_flags & SA_SIGINFO) return earlier_action.sa_sigaction(signal, fault, context);
  if (earlier_action.sa_handler != SIG_DFL && earlier_action.sa_handler != SIG_IGN)
    return earlier_action.sa_handler(signal);
  sigaction(signal, &earlier_action, nullptr);
  raise(signal);
}

}  // namespace

std::thread start_device_thread(std::function<void()> body) {
  return start_thread([body = std::move(body)] {
    sigset_t faults;
    sigemptyset(&faults);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigaddset(&faults, signal);
    pthread_sigmask(SIG_UNBLOCK, &faults, nullptr);
    prctl(PR_SET_NAME, device_thread_name);
    body();
  });
}

void run_as_host(const std::function<void()> &body) {
  prctl(PR_SET_NAME, host_thread_name);
  body();
  prctl(PR_SET_NAME, device_thread_name);
}

void catch_device_faults(void (*report)(const void *)) {
  report_fault = report;
  struct sigaction action = {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &earlier_action);
}

}  // namespace scalepy::os
