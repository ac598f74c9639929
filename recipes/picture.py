"""Take the README's picture of an explanation page. It needs Chromium and the extra `test`.

python -m recipes.picture
"""

import shutil
from pathlib import Path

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
        page.locator(".rolevec").screenshot(path=PICTURE)
    print(f"Wrote {PICTURE.name}, {PICTURE.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
