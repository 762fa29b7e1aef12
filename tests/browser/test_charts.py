"""Charts in a browser: colours, lines, tooltips, legends, history, dark mode and phones."""

import itertools
import subprocess
from typing import Any

from chromium import BrowserTest
from test_svgtrace import MISPLACED, TABLES, svgtrace

LINES = "[...document.querySelectorAll('path[stroke-width=\"1.8\"]')]"
PAGE = b"<!doctype html><meta charset=utf-8><style>body{margin:0}svg{max-width:100%}</style>"

# The colours of the ground, and of all texts and marks, as [red, green, blue].
COLOURS = """[...document.querySelectorAll("svg > rect:first-of-type, text, :has(> title)")].map(
    each => getComputedStyle(each).fill.match(/\\d+/g).map(Number))"""


def contrast(first: list[int], second: list[int]) -> float:
    """WCAG's ratio, with a plain gamma."""

    def light(colour: list[int]) -> float:
        weights = zip((0.2126, 0.7152, 0.0722), colour, strict=True)
        return 0.05 + float(sum(weight * (value / 255) ** 2.2 for weight, value in weights))

    return max(light(first), light(second)) / min(light(first), light(second))


def trend(cases: int, slowed: int) -> bytes:
    """flopsum's history of 20 nights. From the 15th, one case takes a tenth longer."""
    rows = [
        f"2026-03-{day:02},c{day},f,{case},{110 if case == slowed and day >= 15 else 100}\n"
        for day in range(1, 21)
        for case in range(1, cases + 1)
    ]
    table = "date,commit,function,n,time_us\n" + "".join(rows)
    command = ["flopsum", "--history", "--format", "csv"]
    return subprocess.run(command, input=table.encode(), capture_output=True, check=False).stdout


class Charts(BrowserTest):
    def tearDown(self) -> None:
        self.browser.resize(1280, 900)
        self.browser.call("Emulation.setEmulatedMedia", media="", features=[])
        super().tearDown()

    def show(self, picture: bytes) -> None:
        (self.folder / "page.html").write_bytes(PAGE + picture)
        self.browser.open(self.folder / "page.html")

    def each(self, selector: str, expression: str) -> Any:
        return self.browser.evaluate(
            f"[...document.querySelectorAll({selector!r})].map(each => {expression})"
        )

    def test_eighteen_series_have_eighteen_colours(self) -> None:
        rows = "".join(f"f{i},{n},{i + n}\n" for i in range(18) for n in (1, 2))
        self.show(svgtrace("function,n,time_us\n" + rows))
        colours = self.browser.evaluate(
            f"{LINES}.map(each => getComputedStyle(each).stroke.match(/\\d+/g).map(Number))"
        )
        self.assertEqual(len(colours), 18)
        for first, second in itertools.combinations(colours, 2):
            self.assertGreater(sum(abs(a - b) for a, b in zip(first, second, strict=True)), 60)

    def test_unrelated_shapes_are_not_joined(self) -> None:
        header = "function,type,m,n,k,time_us\n"
        shapes = [(3 + i * 7 % 23, 4 + i * 11 % 29, 5 + i * 13 % 31) for i in range(20)]
        for count in (4, 20):
            rows = "".join(f"gemm,f64_r,{m},{n},{k},{m * n}\n" for m, n, k in shapes[:count])
            self.show(svgtrace(header + rows))
            self.assertEqual(self.browser.evaluate(f"{LINES}.length"), 0)
            self.assertEqual(len(self.each("title", "0")), count)
        self.show(svgtrace(header + "".join(f"gemm,f64_r,{n},{n},{n},1\n" for n in (4, 8, 16))))
        self.assertEqual(self.browser.evaluate(f"{LINES}.length"), 1)

    def test_the_mark_under_the_pointer_gives_units_and_dates(self) -> None:
        for table, tip in (
            (
                b"function,type,n,time_us\naxpy,f64_r,1000,1\naxpy,f64_r,4000,2\n",
                "2 GFLOP/s for n=1000",
            ),
            (trend(1, 0), "100 µs on 2026-03-01, commit c1"),
        ):
            self.show(svgtrace(table))
            x, y = self.browser.centre("path:has(> title)")
            self.assertIn(
                tip,
                self.browser.evaluate(f"document.elementFromPoint({x}, {y}).textContent"),
            )

    def test_a_legend_leaves_out_what_all_series_share(self) -> None:
        self.show(svgtrace((TABLES / "results.csv").read_bytes(), "--where", "function=gemm"))
        self.assertEqual(self.browser.text(".legend text"), "ours\nvendor")
        self.assertIn("All: gemm, f64_r, Example CPU", self.browser.text("text"))

    def test_history_leads_with_the_change_and_shows_its_step(self) -> None:
        self.show(svgtrace(trend(300, 217)))
        self.assertLess(self.each("svg", "each.getBoundingClientRect().height")[0], 1600)
        lead = "f n=217\n100 µs → 110 µs\n10% slower since 2026-03-15 (commit c14..c15)"
        self.assertIn(lead, "\n".join(self.browser.text("text").split("\n")[:6]))
        (step,) = self.each("[stroke-dasharray]", "each.getBoundingClientRect().height")
        self.assertGreater(step, 60)

    def test_dark_mode_is_followed_on_screen_alone(self) -> None:
        dark = [{"name": "prefers-color-scheme", "value": "dark"}]
        for file in sorted(TABLES.glob("*.csv")):
            with self.subTest(table=file.name):
                self.show(svgtrace(file.read_bytes()))
                self.browser.call("Emulation.setEmulatedMedia", media="screen", features=dark)
                ground, *inks = self.browser.evaluate(COLOURS)
                self.assertLess(max(ground), 60)
                self.assertGreater(min(contrast(ground, ink) for ink in inks), 3)
                self.browser.call("Emulation.setEmulatedMedia", media="print", features=dark)
                self.assertEqual(self.browser.evaluate(COLOURS)[0], [255, 255, 255])

    def test_a_phone_gets_legible_text_that_fits(self) -> None:
        self.browser.resize(360, 2000)
        for file in sorted(TABLES.glob("*.csv")):
            with self.subTest(table=file.name):
                self.show(svgtrace(file.read_bytes(), "--responsive"))
                size = "parseFloat(getComputedStyle(each).fontSize) * Math.hypot(each.getScreenCTM().a, each.getScreenCTM().b)"
                self.assertGreater(min(self.each(".narrow text", size)), 10.5)
                self.assertEqual(self.each(".wide", "getComputedStyle(each).display"), ["none"])
                self.assertEqual(self.browser.evaluate(MISPLACED), [])

    def test_the_title_names_the_input(self) -> None:
        self.show(svgtrace((TABLES / "loops.csv").read_bytes()))
        self.assertEqual(self.each("svg", "each.ariaLabel"), ["Where the time goes: app.txt"])
