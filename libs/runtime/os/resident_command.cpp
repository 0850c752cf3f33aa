#include "os/resident_command.h"

#include <poll.h>
#include <sys/socket.h>

#include <mutex>

namespace scalepy::os {
namespace {

// The sockets of the processes that have nothing to do. Each ends when its socket closes.
struct Idle {
  std::mutex mutex;
  std::vector<int> sockets;
};

Idle &idle() {
  static Idle &instance = *new Idle;
  return instance;
}

int take_idle() {
  std::lock_guard lock(idle().mutex);
  if (idle().sockets.empty()) return -1;
  const int socket = idle().sockets.back();
  idle().sockets.pop_back();
  return socket;
}

// The request is the workspace's path, and the answer one byte. False if the process has gone.
bool is_served(int socket, const Workspace &workspace, const std::function<void()> &on_waiting) {
  const std::string folder = workspace.path("");
  bool is_answered = send(socket, folder.data(), folder.size(), MSG_NOSIGNAL) > 0;
  if (is_answered) {
    pollfd watched = {socket, POLLIN, 0};
    for (int ready; (ready = poll(&watched, 1, 1000)) == 0 || (ready < 0 && errno == EINTR);) {
      if (ready == 0) on_waiting();
    }
    char answer;
    is_answered = recv(socket, &answer, 1, 0) == 1;
  }
  std::lock_guard lock(idle().mutex);
  if (is_answered)
    idle().sockets.push_back(socket);
  else
    close(socket);
  return is_answered;
}

}  // namespace

Workspace::Outcome ask_resident_command(const Workspace &workspace, const std::vector<std::string> &request,
                                        const std::function<void()> &on_waiting) {
  std::string words;
  for (const std::string &word : request) words += word + '\0';
  workspace.write(".request", words);
  // One that was idle may have been ended since, by Ctrl-C or by its own choice.
  if (const int socket = take_idle(); socket >= 0 && is_served(socket, workspace, on_waiting))
    return {true, workspace.log()};

  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    throw std::system_error(errno, std::generic_category());
  // The command returns at once and leaves a process that is no child of the program, which may wait for all.
  const Workspace::Outcome start = workspace.run({"stage", "serve"}, Workspace::Messages::logged, ends[1]);
  close(ends[1]);
  is_served(ends[0], workspace, on_waiting);
  return start.started ? Workspace::Outcome{true, workspace.log()} : start;
}

}  // namespace scalepy::os
