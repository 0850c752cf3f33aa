"""Our workloads at their small size, built and checked by the harness."""

import shlex

import pytest

from benchmarks.rodinia import build, manifest, run
from tests import support

WORKLOADS = manifest.load(manifest.OWN_MANIFEST).programs


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    targets = ",".join(name for device in support.DEVICES for name in support.targets_of(device))
    compilers = {"scalepy": [*support.SCALEPY, "nvcc", "-O3", f"--targets={targets}"]}
    build.build(folder, build.Settings(manifest.OWN_MANIFEST, compilers, repeats=0))
    return folder


def run_small(bundle, name, device, repeats=0):
    support.skip_without(device)
    launcher = [*support.SCALEPY, "run", "--device", device, "--"]
    settings = run.Settings("small", launcher, [name], repeats=repeats, kernel_repeats=0, timeout=300)
    return run.run(bundle, bundle / "results.json", settings)


@pytest.mark.parametrize("device", support.DEVICES)
@pytest.mark.parametrize("name", WORKLOADS)
def test_the_workload_passes_its_check(bundle, name, device):
    assert run_small(bundle, name, device).programs[name]["scalepy"].failure is None


def test_the_call_timer_sees_our_runtime(bundle):
    results = run_small(bundle, "lavaMD", support.WAVE32, repeats=1)
    calls = results.programs["lavaMD"]["scalepy"].profiles["calls"]
    counts = {name: calls[name]["count"] for name in ("cudaMalloc", "cudaLaunchKernel", "cudaMemcpy")}
    assert counts == {"cudaMalloc": 3, "cudaLaunchKernel": 1, "cudaMemcpy": 4}
    assert results.device


def test_a_wrong_kernel_fails_the_check(tmp_path):
    workloads = manifest.OWN_MANIFEST.parent / "workloads"
    source = tmp_path / "pathfinder.cu"
    source.write_text((workloads / source.name).read_text().replace("strip[right]", "strip[x]"))
    program = support.build(source, tmp_path / "pathfinder", [support.WAVE32], ["-I", workloads])
    done = support.run([program, *shlex.split(WORKLOADS["pathfinder"].sizes["small"])], support.WAVE32)
    assert done.returncode == 1
    assert done.stdout.splitlines()[-1].startswith("FAIL")
