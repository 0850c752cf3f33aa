"""The figures, as a table and as a chart."""

from xml.etree import ElementTree

import pytest

from benchmarks.rodinia import chart, table
from benchmarks.rodinia.records import HarnessError, Outcome, Results


def timed(*seconds, failure=None):
    return Outcome(failure, {"kernel": list(seconds)})


@pytest.fixture
def results():
    programs = {
        "fast": {"old": timed(0.7, 0.8, 1.5), "new": timed(0.1, 0.1, 0.1)},
        "slow": {"old": timed(0.00125), "new": timed(0.0025)},
        "wrong": {"old": timed(0.001), "new": timed(0.000001, failure="bad sum")},
    }
    return Results({"old": "cc", "new": "cc -O9"}, "A", "B", "", "full", "2026-01-02", "Card <1>", programs)


def test_the_table_has_medians_spreads_and_a_mean_without_failures(results):
    lines = table.render(results, ["kernel", "calls"]).splitlines()
    assert [line for line in lines if line.startswith("| ")] == [
        "| Program | Kernels: old ms | new |",
        "| fast | 800 ±50% | 8.00x ±0% |",
        "| slow | 1.25 | 0.50x |",
        "| wrong | 1 | failed |",
        "| **Geometric mean** |  | **2.00x** (2 of 3) |",
    ]
    assert lines[-2:] == ["5 of 6 executables passed their checks.", "- wrong with new: bad sum"]


def test_results_survive_their_file(results, tmp_path):
    results.save(tmp_path / "results.json")
    assert Results.load(tmp_path / "results.json") == results


def test_bars_grow_both_ways_on_a_logarithmic_scale(results):
    root = ElementTree.fromstring(chart.render(results, ["kernel"]))
    bars = [element for element in root if element.tag.endswith("rect") and element.get("x")]
    fast, slow, wrong, mean = ((float(bar.get("x")), float(bar.get("width"))) for bar in bars)
    assert sum(slow) == pytest.approx(fast[0], abs=0.2)
    assert (fast[1], wrong[1], mean[1]) == pytest.approx((3 * slow[1], 0, slow[1]), abs=0.3)
    text = "".join(root.itertext())
    assert "Card <1>" in text
    assert "no result" in text


def test_a_chart_needs_two_compilers(results):
    del results.compilers["new"]
    with pytest.raises(HarnessError, match="two compilers"):
        chart.render(results, ["kernel"])
