// Images with variants for the launches that earlier runs made, which the compiler keeps in its cache.
//
// A run notes the launches that fit no variant or are repeated without rivals, and asks for more.
#pragma once

#include <map>
#include <mutex>

#include "backends/nvidia/launch_words.h"
#include "backends/nvidia/standings.h"

namespace scalepy::nvidia {

// A graph is taken to be launched again, but its kernels cannot be timed.
enum class Launched { directly, in_graph };

// One for each source and target, however often that is loaded. It lasts as long as the process.
class Specialization {
 public:
  // Null if the program is to run as it was built. `own` is the image that `binary` has for the GPU.
  static Specialization *find(const void *binary, const fatbin::Image &own, unsigned gpu);

  // For the fat binaries that the program has registered.
  static void resume_requests();

  static void save_standings();

  // To be loaded in the place of the program's own. Empty until the compiler has made it.
  std::string_view stored_code() const { return stored_.code; }

  const std::vector<fatbin::Kernel> &kernels() const { return stored_.kernels; }

  Standings &standings() { return *standings_; }

  void note(const fatbin::Kernel &kernel, Words launch, Launched how);
  void note_unrivalled(const fatbin::Kernel &kernel, const fatbin::Variant &variant, uint64_t launches);

 private:
  // What some launches of a kernel had in common.
  struct Group {
    std::vector<uint32_t> bits, mask;
    double launches = 0, threads = 0;
    bool wants_variant = false, wants_rivals = false;
  };

  void read_stored(const std::string &path, unsigned gpu);
  bool add_to_group(const fatbin::Kernel &kernel, Words launch, Launched how);
  std::string request();

  uint64_t source_id_;
  std::string target_, stored_bytes_;
  std::string binary_;  // the program's, if this run may ask for variants of it
  fatbin::Image stored_{};
  std::optional<Standings> standings_;
  bool wants_all_;
  std::mutex mutex_;
  std::map<const fatbin::Kernel *, std::vector<Group>> groups_, unrivalled_;
};

}  // namespace scalepy::nvidia
