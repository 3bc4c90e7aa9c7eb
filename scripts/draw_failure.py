"""usage: draw_failure.py CASECHECK. Draws docs/failure.svg, the README's picture, from a real run."""

import html
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ARGUMENTS = ["main.py"]
COLOURS = {"31": "#ff7b83", "32": "#55cc7d", "33": "#f0b143", "36": "#5cc8e0", "2": "#8b95a5"}
COLUMNS, LETTER_WIDTH, LINE_HEIGHT = 80, 8.43, 18


def record(casecheck: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([casecheck, "init"], cwd=folder, check=True, capture_output=True)
        shutil.copy(ROOT / "examples/wrong_answer/apple_stays.py", Path(folder) / "main.py")
        command: list[str | Path] = [casecheck, *ARGUMENTS, "--color", "always"]
        environment = os.environ | {"COLUMNS": str(COLUMNS)}
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stdout


def cells(line: str) -> list[tuple[str, str]]:
    """Each character with its SVG attributes."""
    found: list[tuple[str, str]] = []
    codes: set[str] = set()
    for index, piece in enumerate(re.split(r"\x1b\[(\d*)m", line)):
        if index % 2:
            codes = codes | {piece} if piece not in ("", "0") else set()
            continue
        fill = "".join(f' fill="{colour}"' for code, colour in COLOURS.items() if code in codes)
        found += [(letter, fill + (' font-weight="bold"' if "1" in codes else "")) for letter in piece]
    return found


def draw(row: list[tuple[str, str]], y: int) -> str:
    spans = "".join(f"<tspan{style}>{html.escape(letter)}</tspan>" for letter, style in row)
    while (joined := re.sub(r"(<tspan([^>]*)>[^<]*)</tspan><tspan\2>", r"\1", spans)) != spans:
        spans = joined
    return f'<text x="12" y="{y}" xml:space="preserve">{spans}</text>\n'


def main(casecheck: Path) -> None:
    prompt = "$ casecheck " + " ".join(f"'{word}'" if "*" in word else word for word in ARGUMENTS)
    lines = record(casecheck).splitlines()
    closing = next(number for number, line in enumerate(lines) if "-v lists them all" in line) - 1
    rows = [cells(line) for line in [prompt, "…", *lines[closing:]]]
    size = f'width="{round(COLUMNS * LETTER_WIDTH) + 24}" height="{len(rows) * LINE_HEIGHT + 20}"'
    font = 'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14" fill="#e4e8ef"'
    text = "".join(draw(row, 24 + index * LINE_HEIGHT) for index, row in enumerate(rows))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>\n<rect {size} rx="8" fill="#14171c"/>\n{text}</svg>\n'
    )
    (ROOT / "docs/failure.svg").write_text(svg)


main(Path(sys.argv[1]).resolve())
