"""Open a local page in a real Chromium, with no network, and ask it how the page is laid out."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
needs_browser = pytest.mark.skipif(not CHROMIUM, reason="no chromium or google-chrome on PATH")

_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND",
]

# A frame for each width, since a headless window cannot be made as narrow as a phone.
_PROBE = """<!DOCTYPE html><meta charset="utf-8">FRAMES<script>
onload = () => {
  const found = [...document.querySelectorAll("iframe")].map(frame => {
    const page = frame.contentDocument, all = query => [...page.querySelectorAll(query)];
    const plots = all("svg").filter(svg => svg.getBoundingClientRect().width);
    const words = plots.flatMap(svg => [...svg.querySelectorAll("text")]);
    const pixels = t => parseFloat(getComputedStyle(t).fontSize) * t.ownerSVGElement.getScreenCTM().a;
    return {
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      scrolling_tables: all(".scroll").filter(box => box.scrollWidth > box.clientWidth).length,
      plots: plots.length,
      smallest_plot_text: Math.min(...words.map(pixels)),
      headings: all("h1, h2").map(heading => heading.textContent),
      tags: [...new Set(all("body *").map(element => element.localName))],
      addresses: all("[src], [href]").map(each => each.getAttribute("src") ?? each.getAttribute("href")),
      ids: all("[id]").map(element => element.id),
    };
  });
  document.body.textContent = JSON.stringify(found);
};
</script>"""


def chromium(page, *flags):
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    profile = f"--user-data-dir={page.parent / 'profile'}"
    command = [CHROMIUM, *_FLAGS, *as_root, profile, *flags, page.as_uri()]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout


def layouts(page, widths):
    """What the browser made of the page at each width."""
    source = html.escape(page.read_text(encoding="utf-8"))
    frames = "".join(f'<iframe width="{width}" height="800" srcdoc="{source}"></iframe>' for width in widths)
    probe = page.with_name("probe.html")
    probe.write_text(_PROBE.replace("FRAMES", frames), encoding="utf-8")
    body = re.search(r"<body>(.*)</body>", chromium(probe, "--dump-dom"), re.S)[1]
    return json.loads(html.unescape(body))
