"""`scalepy profile`: its table, timeline and page, and NVTX."""

import html
import json
import os
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

from scalepy.tools.profiling import lines
from tests.support import HARDWARE, ROOT, WAVE32, WAVE64, build, scalepy, skip_without

pytestmark = pytest.mark.xdist_group("profile")
SOURCE = ROOT / "examples/transpose.cu"
DIRECT, TILED, PADDED = (
    f"{name}(float*, float const*)" for name in ("direct", "void tiled<0>", "void tiled<1>")
)
HOSTILE = "</td></title><script>document.title = 'ran'</script><img src=x onerror=alert(1)> $title &amp;"


class Page(HTMLParser):
    """The text of each cell, by kernel, line and class."""

    def __init__(self, text):
        super().__init__()
        self.cells, self.tags = {}, set()
        self._kernel = self._line = self._column = None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self._line = dict(attributes).get("data-line") if tag == "tr" else self._line
        self._column = "heading" if tag == "h2" else dict(attributes).get("class")

    def handle_data(self, text):
        if self._column == "heading" and text.strip():
            self._kernel = text
        elif self._line and text.strip():
            self.cells[self._kernel, int(self._line), self._column] = text.strip()

    def column(self, kernel, name):
        return {
            line: text
            for (owner, line, column), text in self.cells.items()
            if (owner, column) == (kernel, name)
        }


def line_of(text):
    return next(number for number, line in enumerate(SOURCE.read_text().splitlines(), 1) if text in line)


@pytest.mark.parametrize("device", [WAVE32, pytest.param(WAVE64, marks=pytest.mark.slow), *HARDWARE])
def test_profile(device, tmp_path):
    skip_without(device)
    done = scalepy("profile", "--device", device, SOURCE, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "0 wrong\n"), done.stderr
    rows = {
        " ".join(words[5:]): words[2] for words in map(str.split, done.stderr.splitlines()) if len(words) > 5
    }
    counted = {
        name: rows[name] for name in (DIRECT, PADDED, "fill", "copy to host", "transpose", "cudaMemcpy")
    }
    assert list(counted.values()) == ["1", "1", "3", "3", "3", "4"]

    events = json.loads((tmp_path / "profile.json").read_text())
    (track,) = (event for event in events if event["ph"] == "M")
    kernels, ranges = (
        [event for event in events if event.get("cat") == kind] for kind in ("kernel", "range")
    )
    assert track["args"]["name"].startswith("GPU 0, stream")
    assert [(each["name"], each["tid"]) for each in kernels] == [
        (name, track["tid"]) for name in (DIRECT, TILED, PADDED)
    ]
    assert len(ranges) == 3
    if device in HARDWARE:
        return

    page = Page((tmp_path / "profile.html").read_text())
    # Each of 128 warps writes 32 sectors where 4 would do, or reads one bank 32 times.
    assert page.column(DIRECT, "sectors") == {line_of("out[x * size"): "3,584 of 4,096"}
    assert page.column(TILED, "banks") == {line_of("value = part["): "3,968 of 4,096"}
    assert page.column(PADDED, "banks") == page.column(PADDED, "sectors") == {}
    assert list(page.column(TILED, "idle")) == [line_of("atomicAdd")]


@pytest.fixture
def hostile_page(tmp_path):
    source = tmp_path / "<b>.cu"
    source.write_text(HOSTILE)
    entry = {"kernel": HOSTILE, "places": [[[["f", str(source), 1]], 5, 32, 8, 4, 1, 2, 1]]}
    (tmp_path / "page.html").write_text(lines.Profile([entry]).page(HOSTILE))
    return tmp_path / "page.html"


def holds_only_text(text):
    page = Page(text)
    return page.cells[HOSTILE, 1, "text code"] == HOSTILE and not page.tags & {"script", "img", "b", "link"}


def test_the_users_text_stays_text(hostile_page):
    assert holds_only_text(hostile_page.read_text())


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_page_in_a_browser(hostile_page, tmp_path):
    """A second page frames it, and reports what the browser has laid out."""
    (tmp_path / "outer.html").write_text("""
        <iframe src="page.html" width="1200" height="600" onload="
          const page = this.contentDocument, cell = page.querySelector('section td.idle');
          document.body.textContent = JSON.stringify({
            title: page.title, code: page.querySelector('.code').innerText.trim(),
            bar: getComputedStyle(cell).backgroundImage, isShown: cell.offsetWidth > 0,
            target: page.querySelector(page.querySelector('a').hash).tagName,
            active: page.querySelectorAll('script, img, link').length});"></iframe>""")
    options = [
        "--headless",
        "--no-sandbox",
        "--allow-file-access-from-files",
        "--disable-background-networking",
        "--dump-dom",
    ]
    command = [
        "chromium",
        *options,
        f"--user-data-dir={tmp_path / 'profile'}",
        (tmp_path / "outer.html").as_uri(),
    ]
    document = subprocess.run(command, capture_output=True, text=True, timeout=300).stdout
    seen = json.loads(html.unescape(document.partition("<body>")[2].partition("</body>")[0]))
    assert "25%" in seen.pop("bar")
    assert seen == {
        "title": f"Profile of {HOSTILE}",
        "code": HOSTILE,
        "isShown": True,
        "target": "SECTION",
        "active": 0,
    }


def test_other_files_are_not_written_over(tmp_path):
    for name in ("profile.html", "profile.json"):
        (tmp_path / name).write_text("mine")
        done = scalepy("profile", "--device", WAVE32, "--", "true", cwd=tmp_path)
        assert "will not be written over" in done.stderr
        assert (tmp_path / name).read_text() == "mine"
        (tmp_path / name).unlink()


@pytest.mark.slow
def test_nvtx_reaches_roctx(tmp_path):
    """With a double of the library that AMD's profilers listen to."""
    (tmp_path / "roctx.c").write_text("""
        #include <stdio.h>
        void roctxMarkA(const char *text) { printf("mark %s\\n", text); }
        int roctxRangePushA(const char *text) { return printf("push %s\\n", text); }
        int roctxRangePop(void) { return puts("pop"); }
        long roctxRangeStartA(const char *text) { printf("start %s\\n", text); return 77; }
        void roctxRangeStop(long id) { printf("stop %ld\\n", id); }""")
    (tmp_path / "a.cu").write_text("""
        #include <nvtx3/nvtx3.hpp>
        struct Physics { static constexpr const char *name = "physics"; };
        int main() {
          nvtxMarkW(L"caf\\u00e9");
          const nvtx3::registered_string_in<Physics> text("step");
          { nvtx3::scoped_range_in<Physics> range(text); }
          nvtxRangeEnd(nvtxRangeStartA("apart"));
        }""")
    subprocess.run(
        ["gcc", "-shared", "-fPIC", "roctx.c", "-o", "librocprofiler-sdk-roctx.so.1"],
        cwd=tmp_path,
        check=True,
    )
    program = build(tmp_path / "a.cu", tmp_path / "a", [WAVE32])
    done = scalepy(
        "profile",
        "--device",
        WAVE32,
        "--",
        program,
        cwd=tmp_path,
        env=os.environ | {"LD_LIBRARY_PATH": str(tmp_path)},
    )
    assert done.stdout.splitlines() == ["mark café", "push physics: step", "pop", "start apart", "stop 77"]
    events = json.loads((tmp_path / "profile.json").read_text())
    assert [(event["ph"], event["name"]) for event in events] == [
        ("X", "café"),
        ("X", "physics: step"),
        ("b", "apart"),
        ("e", "apart"),
    ]
