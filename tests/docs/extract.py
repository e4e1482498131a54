"""extract.py FOLDER writes each example of the manual into a file there, and checks the manual's links."""

import re
import sys
from pathlib import Path

SUFFIXES = {"c": "c", "csharp": "cs", "js": "mjs", "yaml": "yaml", "xml": "xml", "glsl": "vert", "cmake": "cmake"}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^    (?:build/)?(tinderwild [a-z].*)$", re.MULTILINE)

broken = []
for page in [Path("README.md"), *sorted(Path("docs").glob("*.md"))]:
    text = page.read_text()
    for fence in FENCE.finditer(text):
        if fence[1] in SUFFIXES:
            line = text.count("\n", 0, fence.start()) + 1
            Path(sys.argv[1], f"{page.stem}-{line}.{SUFFIXES[fence[1]]}").write_text(fence[2])
    commands = COMMAND.findall(FENCE.sub("", text))
    if commands:
        Path(sys.argv[1], f"{page.stem}-0.sh").write_text("\n".join(commands))
    links = re.findall(r"\]\((?!https?:)([^)#]+)", FENCE.sub("", text))
    broken += [f"{page}: there is no {link}" for link in links if not (page.parent / link).exists()]
sys.exit("\n".join(broken) or 0)
