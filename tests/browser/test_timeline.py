"""The timeline's viewer, driven as a user would: mouse, wheel, keys and fingers."""

import base64
import subprocess
import tempfile
from pathlib import Path

from chromium import BrowserTest

HEADER = "lane,name,start_ns,end_ns\n"
RUN = HEADER + "cpu,dpotrf,0,2000\ngpu,dgemm,2000,10000\ngpu,inner_step,5000,5002\n"
POTRF = ".live [fill='#cd5c5c']"
PAGE = b"""<!doctype html><meta charset=utf-8><style>svg{max-width:100%%;height:auto}</style>
<div id=a>%s</div><div id=b style='max-width:700px'>%s</div><p style='height:3000px'>"""


def kernels(count: int) -> str:
    """Kernels of 4 us with one of 1 ms among them. The first half have no gaps between them."""
    rows, now = [], 0
    for i in range(count):
        length = 1_000_000 if i == count // 4 else 4000
        rows.append(f"gpu,dgemm,{now},{now + length}\n")
        now += length + (0 if i < count // 2 else 4000)
    return HEADER + "".join(rows) + "host,run,0,3000000000\n"


class Timeline(BrowserTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        clipboard = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        cls.browser.call("Browser.grantPermissions", permissions=clipboard)

    def draw(self, table: str, *options: str) -> bytes:
        (self.folder / "it's.csv").write_text(table)
        command = ["svgtrace", *options, "it's.csv"]
        return subprocess.run(command, cwd=self.folder, capture_output=True, check=True).stdout

    def open(self, content: bytes, suffix: str = ".svg") -> None:
        with tempfile.NamedTemporaryFile(dir=self.folder, suffix=suffix, delete=False) as file:
            file.write(content)
        self.browser.open(Path(file.name))
        self.browser.settle()

    def show(self, table: str, *options: str) -> None:
        self.open(self.draw(table, *options))

    def at(self, share: float, within: str = "") -> tuple[float, float]:
        """A place in the first lane, this share of the way across."""
        box = f"document.querySelector('{within} .bands path').getBoundingClientRect().toJSON()"
        band = self.browser.evaluate(box)
        return band["x"] + share * band["width"], band["y"] + band["height"] / 2

    def assert_view(self, start: float, end: float, within: str = "") -> None:
        """As the bar above the axis shows it, in shares of the whole trace."""
        track, thumb = self.browser.evaluate(
            f"""['[opacity="0.12"]', '[fill*=link]'].map(part => {{
                const box = document.querySelector('{within} .axis ' + part)?.getBBox();
                return box && [box.x, box.width]; }})"""
        )
        x, width = thumb or track
        self.assertAlmostEqual((x - track[0]) / track[1], start, delta=0.01)
        self.assertAlmostEqual((x + width - track[0]) / track[1], end, delta=0.01)

    def press(self, title: str) -> None:
        self.browser.click(*self.browser.centre(f"button[title^='{title}']"))

    def search(self, query: str, within: str = "") -> str:
        self.browser.click(*self.browser.centre(f"{within} input"))
        self.browser.evaluate("document.activeElement.select()")
        self.browser.type(query)
        return self.browser.text(f"{within} .found")

    def clipboard(self) -> str:
        return str(self.browser.evaluate("navigator.clipboard.readText()"))

    def pixels(self, selector: str) -> bytes:
        box = f'document.querySelector("{selector}").getBoundingClientRect().toJSON()'
        clip = {**self.browser.evaluate(box), "scale": 1}
        return base64.b64decode(self.browser.call("Page.captureScreenshot", clip=clip)["data"])

    def test_labels_and_controls_show_at_once(self) -> None:
        self.show(RUN)
        self.assertEqual(self.browser.text(".labels text"), "dpotrf\ndgemm")
        for selector in (".labels text", ".tools button + button", ".tools input"):
            shown = self.pixels(selector)
            self.browser.evaluate(f"document.querySelector('{selector}').style.opacity = 0")
            self.assertNotEqual(shown, self.pixels(selector))

    def test_hover_tells_of_the_event(self) -> None:
        self.show(RUN)
        self.browser.hover(*self.browser.centre(POTRF))
        self.assertIn("dpotrf\n2 µs, from 0 ns on cpu\nclass potrf", self.browser.text(".tip div"))

    def test_the_mouse_zooms_moves_and_goes_back(self) -> None:
        self.show(RUN)
        self.browser.drag(*self.at(0.2), *self.at(0.6))
        self.assert_view(0.2, 0.6)
        self.browser.drag(*self.at(0.75), *self.at(0.25), shift=True)
        self.assert_view(0.4, 0.8)
        self.browser.click(self.at(0.25)[0], self.browser.centre(".axis [fill*=link]")[1])
        self.assert_view(0.05, 0.45)
        for start, end in ((0.4, 0.8), (0.2, 0.6), (0, 1)):
            self.press("The view before")
            self.assert_view(start, end)
        for start, end in ((0, 1), (0, 0.21)):
            self.browser.click(*self.browser.centre(POTRF))
            self.assert_view(start, end)

    def test_the_wheel_zooms_with_ctrl_and_else_scrolls_the_page(self) -> None:
        self.open(PAGE % (self.draw(RUN), b""), ".html")
        for _ in range(3):
            self.browser.wheel(*self.at(0.8), 0, -20, control=True)
        self.assert_view(0.4, 0.9)
        self.browser.wheel(*self.at(0.5), self.at(0)[0] - self.at(0.2)[0], 0)
        self.assert_view(0.3, 0.8)
        self.browser.evaluate("scrolled = new Promise(done => addEventListener('scroll', done)); 0")
        self.browser.wheel(*self.at(0.5), 0, 100)
        self.assertGreater(self.browser.evaluate("scrolled.then(() => scrollY)"), 0)
        self.assert_view(0.3, 0.8)

    def test_the_keyboard_reaches_everything(self) -> None:
        self.open(PAGE % (self.draw(RUN), b""), ".html")
        self.browser.press("w")
        self.assert_view(0, 1)
        self.browser.call("Input.dispatchKeyEvent", type="keyDown", key="Tab")
        self.assertEqual(self.browser.evaluate("document.activeElement.textContent"), "Reset")
        views = {"w": (1 / 6, 5 / 6), "d": (1 / 4, 11 / 12), "0": (0, 1)}
        for key, view in {**views, "Backspace": views["d"], "ArrowLeft": views["w"]}.items():
            self.browser.press(key)
            self.assert_view(*view)
        self.browser.press("/")
        self.browser.type("inner")
        self.browser.press("Enter")
        self.assertEqual(self.browser.text(".details .name"), "inner_step")
        self.assertIn("inner_step", self.browser.text(".labels text"))
        for _ in range(3):
            self.browser.press("Escape")
        self.assert_view(0, 1)

    def test_fingers_pinch_and_move(self) -> None:
        self.open(PAGE % (self.draw(RUN), b""), ".html")
        self.browser.touch(*([self.at(0.5 - gap), self.at(0.5 + gap)] for gap in (0.1, 0.15, 0.2)))
        self.assert_view(0.25, 0.75)
        self.browser.touch(*([self.at(share)] for share in (0.5, 0.6, 0.7)))
        self.assert_view(0.15, 0.65)
        x, y = self.at(0.5)
        self.browser.touch(*([(x, y - up)] for up in (0, 30, 60, 90)))
        self.assertGreater(self.browser.evaluate("scrollY"), 0)

    def test_a_long_kernel_is_found_among_short_ones(self) -> None:
        for count in (2000, 300_000):
            self.show(kernels(count))
            x, y = self.at(count * 1000 / 3e9)
            self.browser.hover(x + 1.5, y)
            self.assertIn("dgemm\n1 ms,", self.browser.text(".tip div"))
            self.browser.click(*self.browser.centre(".longest button + button"))
            self.assertIn("dgemm\n1 ms,", self.browser.text(".details div"))
            self.assertIn("dgemm", self.browser.text(".labels text"))

    def test_search_counts_nested_time_once_and_follows_the_zoom(self) -> None:
        self.show(
            HEADER + "a,f_outer,0,8000\na,f_inner,1000,7000\nb,f_inner,0,1000\nb,g,9000,10000\n"
        )
        self.assertEqual(self.search("f_"), "3 matches, 9 µs")
        self.assertEqual(self.search("inner|^g"), "3 matches, 8 µs")
        self.assertEqual(self.browser.text(".busy"), "80.0%\n20.0%")
        self.browser.press("Escape")
        self.press("Zoom in")
        self.assertEqual(self.search("f_"), "2 matches, 5 µs in view")
        self.assertEqual(self.browser.text(".busy"), "100%\n0.0%")
        self.assertEqual(self.browser.text(".legend .time"), "5 µs\n4.5 µs\n0 ns")
        self.browser.click(*self.browser.centre(".legend button"))
        self.assertEqual(self.browser.text(".found"), "1 match, 5 µs in view")

    def test_a_whole_name_is_found_and_copied(self) -> None:
        name = "void k<" + "float*, " * 300 + "int>(a[2])"
        self.show(HEADER + f'a,[CUDA memcpy HtoD],0,10\na,cudaFree,10,30\na,"{name}",30,100\n')
        self.assertEqual(self.search("[CUDA memcpy HtoD]"), "1 match, 10 ns")
        self.assertEqual(self.search(name), "1 match, 70 ns")
        self.browser.hover(*self.at(0.5))
        self.assertEqual(self.browser.text(".tip .name"), name[:300] + "…")
        self.browser.click(*self.at(0.5))
        self.browser.click(*self.browser.centre(".details button"))
        self.assertEqual(self.clipboard(), name)
        for entry in ("set (copy to GPU)", "destroy (free memory)"):
            self.assertIn(entry, self.browser.text(".legend"))

    def test_merged_events_are_hatched_and_their_command_draws_them(self) -> None:
        self.show(kernels(300_000) + "gpu,needle,700000000,700000000\n", "--to=3s", "--all")
        self.assertEqual(self.search("needle"), "1 match, 0 ns")
        self.assertEqual(self.search("dgemm"), "300,000 matches, 1.2 s")
        self.browser.press("Escape")
        self.browser.drag(*self.at(0.3), *self.at(0.32))
        self.assertRegex(self.browser.text(".busy"), r"^≈(49\.9|50\.[01])%\n100%")
        hatched = self.pixels(".bands path")
        self.browser.evaluate("document.querySelector('.hatch').style.opacity = 0")
        self.assertNotEqual(hatched, self.pixels(".bands path"))
        self.press("Copy the command")
        subprocess.run(["sh", "-c", self.clipboard()], cwd=self.folder, check=True)
        self.browser.open(self.folder / "detail.svg")
        self.assertRegex(self.browser.text(".note"), r"^7,[45]\d\d events on 2 lanes")

    def test_the_address_keeps_the_view(self) -> None:
        self.show(RUN)
        self.press("Zoom in")
        self.search("potrf")
        self.browser.evaluate("new Promise(done => setTimeout(done, 300))")
        self.browser.reload()
        self.assert_view(0.25, 0.75)
        self.assertEqual(self.browser.text(".found"), "0 matches, 0 ns in view")

    def test_pictures_on_one_page_keep_to_themselves(self) -> None:
        self.open(PAGE % (self.draw(RUN), self.draw(HEADER + "a,dtrsm,0,50\n")), ".html")
        self.browser.drag(*self.at(0.5, "#b"), *self.at(0.9, "#b"))
        self.assertEqual(self.search("gemm", "#a"), "1 match, 8 µs")
        self.assert_view(0, 1, "#a")
        self.assert_view(0.5, 0.9, "#b")

    def test_details_stay_on_the_screen_of_a_tall_trace(self) -> None:
        self.show(HEADER + "".join(f"lane {i},k,0,10\n" for i in range(200)))
        self.browser.evaluate("scrollTo(0, 1000)")
        self.browser.settle()
        self.browser.click(600, 400)
        for selector in (".tools", ".details"):
            box = self.browser.evaluate(
                f"document.querySelector('{selector}').getBoundingClientRect().toJSON()"
            )
            self.assertTrue(box["top"] > -1 and box["bottom"] < 901 and box["height"], box)

    def test_a_dark_phone_can_read_it(self) -> None:
        dark = [{"name": "prefers-color-scheme", "value": "dark"}]
        self.browser.call("Emulation.setEmulatedMedia", features=dark)
        self.addCleanup(self.browser.call, "Emulation.setEmulatedMedia", features=[])
        self.addCleanup(self.browser.resize, 1280, 900)
        self.open(PAGE % (self.draw(RUN), b""), ".html")
        self.browser.resize(390, 800)
        self.browser.settle()
        height, ink, paper, overflows = self.browser.evaluate(
            """(text => [text.getBoundingClientRect().height, getComputedStyle(text).fill,
                getComputedStyle(document.querySelector("svg")).backgroundColor,
                document.documentElement.scrollWidth > innerWidth]
            )(document.querySelector(".margins text + text"))"""
        )
        self.assertGreater(height, 11)
        self.assertEqual((ink, paper, overflows), ("rgb(228, 232, 238)", "rgb(26, 33, 43)", False))
