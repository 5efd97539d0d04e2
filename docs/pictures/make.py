"""Make the manual's pictures by running the real program in a pseudo-terminal.

    pip install pyte Pillow
    python docs/pictures/make.py target/release/tacit

Text is set in DejaVu Sans Mono, which must be installed.
"""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

COLUMNS, ROWS = 120, 32
WIDTH, HEIGHT = 9, 18
FONTS = [ImageFont.truetype(f"DejaVuSansMono{face}.ttf", 15) for face in ("", "-Bold")]
PAPER = "#16181d"
# Ratatui writes the sixteen colours by number, and pyte reports those in xterm's values.
INKS = {
    "default": "#dcdfe4",
    "cd0000": "#e06c75",
    "00cd00": "#98c379",
    "cdcd00": "#e5c07b",
    "0000ee": "#61afef",
    "cd00cd": "#c678dd",
    "00cdcd": "#56b6c2",
}
FAINT = "#737a87"
# The column and row of each bit of a braille character.
DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
FRAME_SECONDS = 0.2


class Screen(pyte.Screen):
    """pyte has no faint text, so this keeps it as italic, which Tacit never uses."""

    def select_graphic_rendition(self, *codes: int) -> None:
        renamed: dict[tuple[int, ...], tuple[int, ...]] = {(2,): (3,), (22,): (22, 23)}
        super().select_graphic_rendition(*renamed.get(codes, codes))


class Terminal:
    """The near end of a pseudo-terminal, and what it shows."""

    def __init__(self, end: int) -> None:
        self.end = end
        self.screen = Screen(COLUMNS, ROWS)
        self.stream = pyte.ByteStream(self.screen)

    def press(self, keys: str, seconds: float = 0.3) -> "Terminal":
        os.write(self.end, keys.encode())
        deadline = time.monotonic() + seconds
        # Reading on until a lull keeps half-drawn frames out of the pictures.
        while select.select([self.end], [], [], max(deadline - time.monotonic(), 0.004))[0]:
            self.stream.feed(os.read(self.end, 1 << 16))
        return self

    def film(self, keys: str, seconds: float) -> list[Image.Image]:
        presses = [keys] + [""] * round(seconds / FRAME_SECONDS)
        return [self.press(press, FRAME_SECONDS).picture() for press in presses]

    def picture(self) -> Image.Image:
        image = Image.new("RGB", (COLUMNS * WIDTH, ROWS * HEIGHT), PAPER)
        draw = ImageDraw.Draw(image)
        for row in range(ROWS):
            for column, cell in self.screen.buffer[row].items():
                paint(draw, column * WIDTH, row * HEIGHT, cell)
        return image


def colour(name: str) -> str:
    """pyte gives a colour as a name, or as six hexadecimal digits."""
    is_hexadecimal = re.fullmatch("[0-9a-f]{6}", name)
    return INKS.get(name, f"#{name}" if is_hexadecimal else INKS["default"])


def paint(draw: ImageDraw.ImageDraw, x: int, y: int, cell: pyte.screens.Char) -> None:
    ink = FAINT if cell.italics else colour(cell.fg)
    if cell.bg != "default":
        draw.rectangle((x, y, x + WIDTH - 1, y + HEIGHT - 1), colour(cell.bg))
    if cell.reverse:
        draw.rectangle((x, y, x + WIDTH - 1, y + HEIGHT - 1), ink)
        ink = PAPER
    if cell.underscore:
        draw.line((x, y + HEIGHT - 2, x + WIDTH, y + HEIGHT - 2), ink)
    if "\u2800" <= cell.data <= "\u28ff":
        for bit, (across, down) in enumerate(DOTS):
            if ord(cell.data) >> bit & 1:
                left, top = x + 1 + across * 4, y + 1 + down * 9 // 2
                draw.rectangle((left, top, left + 1, top + 1), ink)
    elif cell.data == "▀":
        draw.rectangle((x, y, x + WIDTH - 1, y + HEIGHT // 2 - 1), ink)
    elif "▁" <= cell.data <= "█":
        top = y + HEIGHT - HEIGHT * (ord(cell.data) - 0x2580) // 8
        draw.rectangle((x, top, x + WIDTH - 1, y + HEIGHT - 1), ink)
    elif cell.data != " ":
        draw.text((x, y), cell.data, ink, FONTS[cell.bold])


@contextmanager
def running(program: Path, *arguments: str) -> Iterator[Terminal]:
    """The program, with an empty home folder."""
    near, far = pty.openpty()
    fcntl.ioctl(far, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
    with tempfile.TemporaryDirectory() as home:
        child = subprocess.Popen(
            [program, *arguments],
            stdin=far,
            stdout=far,
            cwd=home,
            env={"HOME": home},
            start_new_session=True,
        )
        try:
            yield Terminal(near).press("")
        finally:
            child.terminate()
            child.wait()


def main() -> None:
    program, folder = Path(sys.argv[1]).resolve(), Path(__file__).parent

    with running(program) as terminal:
        frames = terminal.film("", 6.5) + terminal.film("L", 4)
        frames[-1].quantize(64).save(folder / "train.png", optimize=True)
        frames += terminal.press("o").press("spiral").film("\r", 6)
        regions = frames[-1]
        frames += terminal.press("\t").film("Ann\r", 1.5) + terminal.film("\r", 1)
        for rating in ("70", "35"):
            frames += terminal.film(rating, 0.6) + terminal.film("\r", 0.6)
        frames += terminal.press("\t", 1.5).film(" ", 2)
        bands = frames[-1]
        frames += terminal.press("L", 0.6).film("++", 4) + terminal.film("v", 4)
        frames += terminal.press("\t").film("+", 5)
    # With one palette for all, a frame need hold only what has changed.
    sample = Image.new("RGB", (regions.width, 3 * regions.height))
    sample.paste(frames[10])
    sample.paste(regions, (0, regions.height))
    sample.paste(bands, (0, 2 * regions.height))
    palette = sample.quantize(64, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(folder / "tour.gif", save_all=True, append_images=rest, duration=200, loop=0)


if __name__ == "__main__":
    main()
