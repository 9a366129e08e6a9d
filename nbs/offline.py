"""Quarto runs this after building the site. It removes the scripts that Quarto adds to any page with a table output.

They come from an outside host, no page uses them, and a page stays blank for as long as that host doesn't answer.
"""

import os
import re
from pathlib import Path

JUPYTER_SCRIPTS = re.compile(r"<script[^>]*cdn\.jsdelivr\.net[^>]*></script>|<script[^>]*>define\('jquery'.*?</script>")

for page in Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"]).rglob("*.html"):
    page.write_text(JUPYTER_SCRIPTS.sub("", page.read_text(encoding="utf-8")), encoding="utf-8")
