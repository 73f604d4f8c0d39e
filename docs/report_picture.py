"""Makes `report.png` for the README from the simulated demo person. It takes a `chromium` on the PATH."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from wherenext.cli.pages.demo_file import NAME

QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic")
# The page is too long for a README, so the picture has three futures and two weeks of it.
EXCERPT = "#futures .lane:nth-of-type(n + 6), .week:not(:nth-of-type(3), :nth-of-type(4)), #lifestyles, #places, footer"


def main() -> None:
    if not (program := shutil.which("chromium")):
        sys.exit("install Chromium, such as Debian's package chromium")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([sys.executable, "-m", "wherenext", "demo"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        page = browser.new_page(viewport={"width": 1120, "height": 600}, device_scale_factor=1.5)
        page.goto(Path(folder, NAME).as_uri())
        page.add_style_tag(content=f"{EXCERPT} {{ display: none; }}")
        picture = Image.open(io.BytesIO(page.screenshot(full_page=True)))
    picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        Path(__file__).with_name("report.png"), optimize=True
    )


if __name__ == "__main__":
    main()
