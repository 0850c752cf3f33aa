#include "portable/probed.h"

#include <algorithm>

#include "os/command.h"
#include "os/process.h"

namespace scalepy::portable {

std::string with_probes(const void *binary, const Device &device) {
  const std::string purpose(os::setting("SCALEPY_PROBES"));
  if (purpose.empty() ||
      !std::ranges::count(fatbin::summarize(binary), fatbin::Kind::bitcode, &fatbin::Summary::kind))
    return "";
  const Workspace workspace;
  const auto [started, log] =
      workspace.run({"stage", "probed", purpose, device.target(),
                     workspace.write("in", fatbin::bytes_of(binary)), workspace.path("out")});
  std::string probed = workspace.read("out");
  if (probed.empty()) explain("cannot add probes to device code for " + device.target() + ":\n" + log);
  return probed;
}

}  // namespace scalepy::portable
