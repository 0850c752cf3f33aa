"""Results as an SVG chart: a panel for each measure, with bars that grow from the baseline's speed."""

import math
import statistics
from collections.abc import Iterator, Sequence
from html import escape

from .records import HarnessError, Results
from .summary import MEASURES, describe_device, measured, speedups

COLOURS = ("#2a6fbb", "#d9822b", "#3a9a5b", "#8e5bb5")
MEAN = "Geometric mean"
LABEL_WIDTH = 130
PANEL_WIDTH = 190
# Room for the figure at the end of the longest bar.
VALUE_WIDTH = 44
TOP = 78
BAR_HEIGHT = 14
ROW_GAP = 6


def render(results: Results, measures: Sequence[str]) -> str:
    baseline, *others = results.compilers
    measures = measured(results, measures)
    if not others or not measures:
        raise HarnessError("a chart needs timings of at least two compilers")
    row_height = BAR_HEIGHT * len(others) + ROW_GAP
    rows = {name: TOP + index * row_height for index, name in enumerate([*results.programs, MEAN])}
    width, bottom = LABEL_WIDTH + PANEL_WIDTH * max(len(measures), 3), rows[MEAN] + row_height
    title = f"Speed relative to {baseline} on {describe_device(results)} (right of the line is faster)"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + 10}" width="{width}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        f'<rect y="{rows[MEAN] - ROW_GAP / 2}" width="100%" height="{row_height}" fill="#eee"/>',
        _text(10, 22, title, 'font-size="14"'),
        *(
            _text(10 + index * LABEL_WIDTH, 42, f"■ {compiler}", f'fill="{_colour(index)}"')
            for index, compiler in enumerate(others)
        ),
        *(_text(LABEL_WIDTH - 10, top + 11, name, 'text-anchor="end"') for name, top in rows.items()),
    ]
    for index, measure in enumerate(measures):
        series = [speedups(results, compiler, measure) for compiler in others]
        parts += _panel(MEASURES[measure], series, rows, LABEL_WIDTH + index * PANEL_WIDTH, bottom)
    return "\n".join([*parts, "</svg>\n"])


def _panel(
    heading: str, series: Sequence[dict[str, float]], rows: dict[str, int], left: int, bottom: int
) -> Iterator[str]:
    # On a logarithmic scale, twice as fast and half as fast are bars of one length.
    logarithms = [math.log2(ratio) for ratios in series for ratio in ratios.values()]
    low, high = min([-0.25, *logarithms]), max([0.75, *logarithms])
    scale = (PANEL_WIDTH - VALUE_WIDTH - 10) / (high - low)
    axis = left - low * scale
    yield _text(left, TOP - 12, heading, 'font-weight="bold"')
    for index, ratios in enumerate(series):
        mean = {MEAN: statistics.geometric_mean(ratios.values())} if ratios else {}
        for name, row_top in rows.items():
            top, ratio = row_top + index * BAR_HEIGHT, (ratios | mean).get(name)
            length = math.log2(ratio) * scale if ratio else 0
            yield (
                f'<rect x="{axis + min(length, 0):.1f}" y="{top}" width="{abs(length):.1f}" '
                f'height="{BAR_HEIGHT - 1}" fill="{_colour(index)}"/>'
            )
            yield _text(axis + max(length, 0) + 4, top + 11, f"{ratio:.2f}x" if ratio else "no result")
    yield f'<path d="M{axis:.1f} {TOP - 5}V{bottom}" stroke="#222"/>'


def _colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def _text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" {attributes}>{escape(content)}</text>'
