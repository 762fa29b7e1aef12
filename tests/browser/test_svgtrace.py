"""svgtrace's pictures in a browser: hover, zoom, search, layout, and text that stays text."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from chromium import Browser

ROOT = Path(__file__).resolve().parents[2]
TABLES = ROOT / "tests/cli/svgtrace/tables"
HEADER = "lane,name,start_ns,end_ns\n"
RUN = HEADER + "cpu,dpotrf,0,2000\ngpu,dgemm,2000,10000\ngpu,inner_step,5000,5002\n"
HOSTILE = b"</svg><script>alert(1)</script> & 'q' ]]> \xff\x01"

# Pairs of texts that overlap, and texts that leave the picture.
MISPLACED = """(() => {
    const frame = document.documentElement.getBoundingClientRect(), faults = [];
    const texts = [...document.querySelectorAll("text")].filter(
        text => !text.closest("[opacity='0'], g[transform*=rotate]") && text.textContent);
    const boxes = texts.map(text => text.getBoundingClientRect());
    boxes.forEach((a, i) => {
        if (a.left < 0 || a.top < 0 || a.right > frame.right || a.bottom > frame.bottom)
            faults.push(texts[i].textContent);
        boxes.slice(0, i).forEach((b, j) => {
            if (a.left < b.right - 1 && b.left < a.right - 1 &&
                a.top < b.bottom - 2 && b.top < a.bottom - 2)
                faults.push(texts[i].textContent + " on " + texts[j].textContent);
        });
    });
    return faults;
})()"""


def svgtrace(table: str | bytes, *options: str) -> bytes:
    text = table.encode() if isinstance(table, str) else table
    done = subprocess.run(["svgtrace", *options], input=text, capture_output=True, check=True)
    return done.stdout


class Pictures(unittest.TestCase):
    browser: Browser
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.errors, [])

    def show(self, content: bytes, name: str = "picture.svg") -> None:
        (self.folder / name).write_bytes(content)
        self.browser.open(self.folder / name)
        self.assertEqual(self.browser.text("parsererror"), "")

    def search(self, query: str, within: str = "") -> None:
        self.browser.click(*self.browser.centre(f"{within} input"))
        self.browser.type(query)

    def test_hover_tells_of_the_event(self) -> None:
        self.show(svgtrace(RUN))
        self.browser.hover(*self.browser.centre(".bars [fill='#cd5c5c']"))
        self.assertIn("dpotrf\n2 µs, from 0 ns on cpu\nclass potrf", self.browser.text(".tip text"))

    def test_click_and_drag_zoom(self) -> None:
        self.show(svgtrace(RUN))
        x, y = self.browser.centre(".merged path")
        self.browser.click(x, y)
        self.assertIn("inner_step", self.browser.text(".live text"))
        self.assertIn("5.000", self.browser.text(".live-axis text"))
        self.browser.click(*self.browser.centre(".reset"))
        self.assertEqual(self.browser.text(".live-axis text"), "")
        self.browser.drag(x - 50, y, x + 50, y)
        self.assertEqual(self.browser.text(".live text"), "dgemm")
        self.browser.press("Escape")
        self.assertEqual(self.browser.text(".live text"), "")

    def test_search_counts_and_marks(self) -> None:
        self.show(svgtrace(RUN))
        self.browser.press("f", control=True)
        self.browser.type("gemm|potrf")
        self.assertEqual(self.browser.text(".found"), "2 matches, 10 µs")
        self.browser.type("(")
        self.assertEqual(self.browser.text(".found"), "0 matches, 0 ns")
        self.browser.click(*self.browser.centre(".legend path"))
        self.assertEqual(self.browser.text(".found"), "1 match, 8 µs")
        self.assertEqual(self.browser.text(".live text"), "dgemm")

    def test_a_rare_event_is_found_among_merged_ones(self) -> None:
        rows = "".join(f"gpu,dgemm,{10 * i},{10 * i + 10}\n" for i in range(100_000))
        self.show(svgtrace(HEADER + rows + "gpu,needle,700000,700000\n"))
        self.browser.hover(*self.browser.centre(".merged path"))
        self.assertIn("gemm\nmerged events", self.browser.text(".tip text"))
        self.search("needle")
        self.assertEqual(self.browser.text(".found"), "1 match, 0 ns")
        self.browser.hover(*self.browser.centre(".live path"))
        self.assertIn("needle\n0 ns, from 700 µs", self.browser.text(".tip text"))

    def test_pictures_on_one_page_keep_to_themselves(self) -> None:
        first, second = svgtrace(RUN), svgtrace(HEADER + "a,dtrsm,0,50\nb,dsyrk,50,900\n")
        self.show(
            b"<!doctype html><meta charset=utf-8><style>svg{max-width:100%%;height:auto}</style>"
            b"<div id=a>%s</div><div id=b style='width:700px'>%s</div>" % (first, second),
            "page.html",
        )
        self.browser.click(*self.browser.centre("#b .bars [fill='#7f7f00']"))
        self.assertIn("dtrsm", self.browser.text("#b .live text"))
        self.search("gemm", "#a")
        self.assertEqual(self.browser.text(".found"), "1 match, 8 µs\n")
        self.assertEqual(self.browser.text("#a .live-axis text"), "")

    def test_names_stay_text(self) -> None:
        name = json.dumps(HOSTILE.decode("latin-1"), ensure_ascii=False).encode("latin-1")
        trace = b'[{"ph":"X","name":%s,"pid":%s,"ts":0,"dur":5}]' % (name, name)
        chart = b'routine,self_s\n"%s",1\n' % HOSTILE
        for table, scripts in ((trace, 1), (chart, 0)):
            picture = svgtrace(table, "--title", '<b>"&')
            for file, start in (("x.svg", b""), ("x.html", b"<!doctype html><meta charset=utf-8>")):
                self.show(start + picture, file)
                found = self.browser.evaluate("document.querySelectorAll('script, b').length")
                self.assertEqual(found, scripts)
                if scripts:
                    self.browser.hover(*self.browser.centre(".bars path"))
                shown = self.browser.text(".tip text" if scripts else "text")
                self.assertIn("</svg><script>alert(1)</script> & 'q' ]]> \ufffd", shown)

    def test_labels_neither_collide_nor_leave_the_picture(self) -> None:
        long = "WWWW_a_very_long_name_" * 8
        rows = [f"{long}{i % 300},{long}{i % 40},{i * 999},{i * 999 + 70000}\n" for i in range(900)]
        files = [*sorted((ROOT / "fixtures/traces").iterdir()), *sorted(TABLES.glob("*.csv"))]
        tables = [file.read_bytes() for file in files] + [(HEADER + "".join(rows)).encode()]
        for number, table in enumerate(tables):
            for options in ((), ("--width", "400", "--title", long)):
                with self.subTest(table=number, options=options):
                    self.show(svgtrace(table, *options))
                    self.assertEqual(self.browser.evaluate(MISPLACED), [])
