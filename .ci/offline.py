"""Remove the scripts that Quarto adds to any page with a table output: `python .ci/offline.py`.

They come from an outside host, no page uses them, and a page stays blank for as long as that host doesn't answer.
"""

import re
from pathlib import Path

JUPYTER_SCRIPTS = re.compile(r"<script[^>]*cdn\.jsdelivr\.net[^>]*></script>|<script[^>]*>define\('jquery'.*?</script>")

for page in Path("_docs").rglob("*.html"):
    page.write_text(JUPYTER_SCRIPTS.sub("", page.read_text(encoding="utf-8")), encoding="utf-8")
