"""svgtrace's pictures in a browser: layout, and text that stays text."""

import json
import subprocess
from pathlib import Path

from chromium import BrowserTest

ROOT = Path(__file__).resolve().parents[2]
TABLES = ROOT / "tests/cli/svgtrace/tables"
HEADER = "lane,name,start_ns,end_ns\n"
HOSTILE = b"</svg><script>alert(1)</script> & 'q' ]]> \xff\x01"

# Pairs of texts that overlap, and texts that leave the picture.
MISPLACED = """(() => {
    const frame = document.querySelector("svg").getBoundingClientRect(), faults = [];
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


class Pictures(BrowserTest):
    def show(self, content: bytes, name: str = "picture.svg") -> None:
        (self.folder / name).write_bytes(content)
        self.browser.open(self.folder / name)
        self.assertEqual(self.browser.text("parsererror"), "")

    def test_names_stay_text(self) -> None:
        name = json.dumps(HOSTILE.decode("latin-1"), ensure_ascii=False).encode("latin-1")
        trace = b'[{"ph":"X","name":%s,"pid":%s,"ts":0,"dur":5}]' % (name, name)
        chart = b'routine,self_s\n"%s",1\n' % HOSTILE
        for table, scripts in ((trace, 1), (chart, 0)):
            picture = svgtrace(table, "--title", '<b>"&')
            for file, start in (("x.svg", b""), ("x.html", b"<!doctype html><meta charset=utf-8>")):
                self.show(start + picture, file)
                found = self.browser.evaluate("document.querySelectorAll('script, b').length")
                self.assertEqual(found, 0)
                if scripts:
                    self.browser.hover(*self.browser.centre(".live path"))
                shown = self.browser.text(".tip" if scripts else "text")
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
