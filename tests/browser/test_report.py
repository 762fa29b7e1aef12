"""The pages of `make report`: on a thousand inputs, on the fixtures, and the demo."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

from chromium import Browser

ROOT = Path(__file__).resolve().parents[2]
MARKUP = "<img src=x onerror=document.title='ran'>"
TOOLS = Path(str(shutil.which("flopsum"))).parent
A4_TEXT_WIDTH = 718  # pixels between Chromium's default margins


class PageTest(unittest.TestCase):
    browser: Browser
    folder: Path
    page: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.page = cls.folder / "out/index.html"
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    @classmethod
    def report_with_a_broken_input(cls) -> None:
        makefile = str(ROOT / "pipelines/report.mk")
        command = ["make", "-f", makefile, "IN=in", "OUT=out", f"FLOPKIT_BIN={TOOLS}"]
        made = subprocess.run(command, cwd=cls.folder, capture_output=True, check=False)
        assert made.returncode == 2 and b"broken" in made.stderr, made.stderr

    def setUp(self) -> None:
        self.browser.resize(1280, 900)
        self.emulate("screen", "light")
        self.browser.open(self.page)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.errors, [])

    def emulate(self, media: str, scheme: str) -> None:
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.call("Emulation.setEmulatedMedia", media=media, features=features)

    def each(self, selector: str, expression: str) -> list[Any]:
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return list(self.browser.evaluate(f"{found}.map(each => {expression})"))

    def count(self, selector: str, condition: str = "true") -> int:
        return sum(self.each(selector, f"Boolean({condition})"))

    def wait_for(self, condition: str) -> None:
        for _ in range(600):
            try:
                if self.browser.evaluate(f"document.readyState == 'complete' && {condition}"):
                    return
            except RuntimeError:  # between two pages
                pass
            time.sleep(0.05)
        self.fail(f"never true: {condition}")

    def follow(self, selector: str, ending: str) -> None:
        self.browser.click(*self.browser.centre(selector))
        self.wait_for(f"location.pathname.endsWith({json.dumps(ending)})")


class ThousandInputs(PageTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        inputs = cls.folder / "in"
        inputs.mkdir()
        for i in range(990):
            (inputs / f"trace{i:03}.csv").write_text(
                f"lane,name,start_us,end_us\ncompute,dgemm,0,10000\ncopy,memcpy,0,{i + 100}\n"
            )
        for name in ("maqao_amg_loops.txt", "hipblas_syr2.txt", "cp2k/counters.csv"):
            shutil.copy(ROOT / "fixtures" / name, inputs)
        (inputs / MARKUP).write_text(f"lane,name,start_us,end_us\n{MARKUP},</svg>{MARKUP},0,9\n")
        (inputs / f"broken {MARKUP}").write_text(f"lane,name,start_us,end_us\na,b,1,{MARKUP}\n")
        for i in range(5):
            (inputs / f"notes{i}").write_text("to do\n")
        cls.report_with_a_broken_input()
        # Away from its folder, as when it is mailed.
        cls.page = Path(shutil.copy(cls.page, cls.folder))

    def test_is_self_contained_and_small(self) -> None:
        loaded = [url for url in self.browser.requests if not url.startswith("data:")]
        self.assertEqual(loaded, [self.page.resolve().as_uri()])
        self.assertLess(self.page.stat().st_size, 1_500_000)
        for section in ("loops", "results", "dbcsr", "events"):
            self.assertGreater(self.count(f"#{section} [open] figure > svg"), 0)
        self.assertIn("average stack size", self.browser.text("#dbcsr pre"))

    def test_the_first_screen_holds_what_matters_most(self) -> None:
        topics = self.browser.text(".topic h3").splitlines()
        self.assertEqual(topics[:2], ["Errors", "Idle lanes"])
        self.assertEqual(len(topics), len(set(topics)))
        tones = self.each(".topic", "each.classList[1]")
        self.assertEqual(tones, sorted(tones, key=["bad", "warn", "info"].index))
        self.assertEqual(self.count(".topic:not(.info)", "each.offsetTop > 900"), 0)
        self.assertIn(
            "is busy 1.0% of the time. trace000.csv",
            self.browser.text(".topic > * > p"),
        )

    def test_a_finding_opens_its_input(self) -> None:
        self.browser.evaluate("document.querySelector('[id^=trace000]').open = false")
        self.browser.click(*self.browser.centre("cite a[href^='#trace000']"))
        self.assertEqual(self.count("[id^=trace000][open]"), 1)

    def test_the_filter_narrows_the_inputs(self) -> None:
        self.assertEqual(self.count("#inputs tbody tr"), 1000)
        self.browser.click(*self.browser.centre("#filter"))
        self.browser.type("Unknown notes")
        self.assertEqual(self.count("#inputs tbody tr", "!each.hidden"), 5)
        self.assertEqual(self.browser.text("#matches"), "5 of 1000")

    def test_names_stay_text(self) -> None:
        self.assertEqual(self.count("img"), 0)
        self.assertIn(MARKUP, self.browser.text(".topic.bad"))
        self.assertIn(MARKUP, self.browser.text("#events summary"))


class Fixtures(PageTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        shutil.copytree(ROOT / "fixtures", cls.folder / "in")
        (cls.folder / "in/broken log.txt").write_text("lane,name,start_us,end_us\na,b,1,soon\n")
        cls.report_with_a_broken_input()

    def print_on_a4(self) -> None:
        self.browser.resize(A4_TEXT_WIDTH, 1000)
        self.emulate("print", "dark")
        self.browser.evaluate("dispatchEvent(new Event('beforeprint'))")

    def unfold(self) -> None:
        self.each("details", "each.open = true")

    def brightness(self, selector: str, style: str) -> list[float]:
        channels = f"getComputedStyle(each).{style}.match(/\\d+/g).slice(0, 3)"
        return self.each(selector, f"{channels}.reduce((sum, one) => sum + one / 765, 0)")

    def test_no_table_is_cut_on_a4(self) -> None:
        outside = "each.getBoundingClientRect().right > document.documentElement.clientWidth + 1"
        for page in (self.page, *self.page.parent.glob("summaries/[hm]*")):
            with self.subTest(page.name):
                self.browser.open(page)
                self.print_on_a4()
                self.assertEqual(self.count("td, th, figure > svg", outside), 0)
                self.assertEqual(
                    self.count("td, pre", "each.scrollWidth > each.offsetWidth + 1"), 0
                )

    def test_folded_sections_print(self) -> None:
        self.assertGreater(self.count(".item table", "!each.checkVisibility()"), 10)
        self.print_on_a4()
        self.assertEqual(self.count(".item table, .topic p", "!each.checkVisibility()"), 0)
        self.assertLess(self.brightness("body", "color")[0], 0.3)

    def test_charts_can_be_read_on_a_phone(self) -> None:
        self.browser.resize(390, 800)
        self.unfold()
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 390)
        scale = "Math.hypot(each.getScreenCTM().a, each.getScreenCTM().b)"
        size = (
            f"each.getClientRects().length && parseFloat(getComputedStyle(each).fontSize) * {scale}"
        )
        sizes = [size for size in self.each("figure text", size) if size]
        self.assertGreater(len(sizes), 100)
        self.assertGreaterEqual(min(sizes), 8)

    def test_follows_dark_mode(self) -> None:
        self.assertGreater(min(self.brightness("body, .item", "backgroundColor")), 0.8)
        self.emulate("screen", "dark")
        self.assertLess(max(self.brightness("body, .item", "backgroundColor")), 0.2)
        self.assertGreater(min(self.brightness(".item td", "color")), 0.7)
        self.assertLess(max(self.brightness("figure .wide > rect:first-child", "fill")), 0.2)

    def test_says_what_dbcsr_did_once(self) -> None:
        self.assertGreater(self.count("#dbcsr .item"), 3)
        self.assertEqual(self.browser.text("#findings").count("DBCSR did"), 1)

    def test_an_error_leads_to_its_input(self) -> None:
        self.browser.click(*self.browser.centre(".topic.bad a"))
        self.assertIn("broken log.txt", self.browser.text("tr:target"))
        self.follow("tr:target a", "/in/broken%20log.txt")

    def test_a_summary_names_its_input_and_links_on(self) -> None:
        self.follow("[id^=row-hipblas] a", ".html")
        self.wait_for("document.title == 'hipblas_syr2.txt'")
        self.assertEqual(self.browser.text("h1"), "hipblas_syr2.txt")
        self.assertEqual(self.browser.text(".links a").split(), ["report", "chart", "table"])
        for path in self.each(".links a", "each.pathname"):
            self.assertTrue(Path(path).is_file(), path)

    def test_charts_are_titled_by_their_input(self) -> None:
        name = "each.closest('.item').querySelector('summary').firstChild.data.trim()"
        titles = self.each("figure > svg", f"[each.getAttribute('aria-label'), {name}]")
        self.assertGreater(len(titles), 20)
        for title, input_name in titles:
            self.assertIn(input_name, title)
        self.assertNotRegex(self.browser.text("figure text, .item p"), "-[0-9a-f]{11}")

    def test_the_filter_survives_back_and_knows_the_pages_words(self) -> None:
        self.browser.click(*self.browser.centre("#filter"))
        self.browser.type("Profiles serial loops")
        shown = self.browser.text("#inputs tbody tr:not([hidden]) td:first-child")
        self.assertIn("maqao_amg_loops.txt", shown)
        self.assertNotIn("hipblas", shown)
        self.browser.click(*self.browser.centre("#inputs tr:not([hidden]) a"))
        self.wait_for("location.pathname.includes('/summaries/')")
        self.browser.evaluate("history.back()")
        self.wait_for("document.getElementById('filter')?.value == 'Profiles serial loops'")
        self.assertEqual(self.browser.text("#inputs tbody tr:not([hidden]) td:first-child"), shown)


class Demo(PageTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        settings = [f"BIN={TOOLS}", f"BUILD={cls.folder}", f"OUT={cls.page.parent}"]
        command = ["make", "-C", str(ROOT), "-o", "all", "report", *settings]
        # The make that runs these tests exports an empty IN.
        subprocess.run(command, env={"PATH": os.environ["PATH"]}, capture_output=True, check=True)

    def test_says_which_inputs_are_invented(self) -> None:
        self.assertIn("under invented/ are made up", self.browser.text("h1"))
        names = self.browser.text("#inputs td:first-child").splitlines()
        self.assertEqual(
            {name.split("/")[0] for name in names}, {"real", "invented", "this-machine"}
        )
        self.assertIn("invented/counters.csv", names)
