"""The page of `make report`, on a thousand inputs and on awkward ones."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from chromium import Browser

ROOT = Path(__file__).resolve().parents[2]
MARKUP = "<img src=x onerror=document.title='ran'>"


class ReportPage(unittest.TestCase):
    browser: Browser
    page: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        folder = Path(scratch.name)
        inputs = folder / "in"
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
        tools = Path(str(shutil.which("flopsum"))).parent
        made = subprocess.run(
            [
                "make",
                "-f",
                ROOT / "pipelines/report.mk",
                "IN=in",
                "OUT=out",
                f"FLOPKIT_BIN={tools}",
            ],
            cwd=folder,
            capture_output=True,
            check=False,
        )
        assert made.returncode == 2 and b"broken" in made.stderr, made.stderr
        # Away from its folder, as when it is mailed.
        cls.page = Path(shutil.copy(folder / "out/index.html", folder))
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        self.browser.resize(1280, 900)
        self.browser.open(self.page)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.errors, [])

    def count(self, selector: str, condition: str = "true") -> int:
        found = f"[...document.querySelectorAll('{selector}')]"
        return int(self.browser.evaluate(f"{found}.filter(each => {condition}).length"))

    def test_is_self_contained_and_small(self) -> None:
        loaded = [url for url in self.browser.requests if not url.startswith("data:")]
        self.assertEqual(loaded, [self.page.resolve().as_uri()])
        self.assertLess(self.page.stat().st_size, 1_500_000)
        for section in ("loops", "results", "dbcsr", "events"):
            self.assertGreater(self.count(f"#{section} [open] figure > svg"), 0)
        self.assertIn("average stack size", self.browser.text("#dbcsr pre"))

    def test_leads_with_findings(self) -> None:
        topics = self.browser.text(".topic h3").splitlines()
        self.assertEqual(topics[:2], ["Errors 1", "Hottest loops 1"])
        self.assertIn("Idle lanes 990", topics)
        self.assertGreater(self.count(".topic", "each.getBoundingClientRect().bottom < 900"), 2)
        self.assertIn("is busy 1.0% of the time. trace000.csv", self.browser.text(".topic > p"))

    def test_a_finding_opens_its_input(self) -> None:
        self.assertEqual(self.count("[id^=trace002][open]"), 0)
        self.browser.click(*self.browser.centre("cite a[href^='#trace002']"))
        self.assertEqual(self.count("[id^=trace002][open]"), 1)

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

    def test_fits_a_narrow_window(self) -> None:
        self.browser.resize(420, 800)
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 420)
