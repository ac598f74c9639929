"""Take the README's picture of an explanation page. It needs Chromium and the extra `test`.

python -m recipes.picture
"""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import rolevec

PAIR = "The bank paid the broker.", "The broker paid the bank."
PICTURE = Path(__file__).parents[1] / "docs/images/explanation.png"


def main() -> None:
    html = rolevec.load().explain(*PAIR).to_html()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1024, "height": 600}, device_scale_factor=1.5)
        page.set_content(html)
        shot = page.locator(".rolevec").screenshot()
    PICTURE.parent.mkdir(exist_ok=True)
    picture = Image.open(io.BytesIO(shot)).quantize(255, Image.Quantize.FASTOCTREE)
    picture.save(PICTURE, optimize=True)
    print(f"Wrote {PICTURE.name}, {PICTURE.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
