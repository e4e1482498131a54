"""extract.py FOLDER writes each example of the manual into a file there, and checks the manual's links."""

import re
import sys
from pathlib import Path

SUFFIXES = {"c": "c", "csharp": "cs", "js": "mjs", "yaml": "yaml", "xml": "xml"}
FENCE = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)

broken = []
for page in [Path("README.md"), *sorted(Path("docs").glob("*.md"))]:
    text = page.read_text()
    for fence in FENCE.finditer(text):
        if fence[1] in SUFFIXES and "fragment" not in fence[2]:
            line = text.count("\n", 0, fence.start()) + 1
            Path(sys.argv[1], f"{page.stem}-{line}.{SUFFIXES[fence[1]]}").write_text(fence[3])
    links = re.findall(r"\]\((?!https?:)([^)#]+)", FENCE.sub("", text))
    broken += [f"{page}: there is no {link}" for link in links if not (page.parent / link).exists()]
sys.exit("\n".join(broken) or 0)
