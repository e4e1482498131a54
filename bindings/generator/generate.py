"""Writes what the bindings take from the C headers."""

import argparse
import sys
from pathlib import Path

import csharp_methods
import csharp_types
import facts
import headers
import layout_check
import random_callers
import typescript

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = ROOT / "include/tinderwild"
HEADERS = [INCLUDE / "tinderwild.h", INCLUDE / "files.h", INCLUDE / "vulkan.h"]


def csharp_files(api: headers.Api, core: headers.Api) -> dict[Path, str]:
    if stale := facts.stale(api):
        sys.exit(f"bindings/generator/facts.py names what the headers lack: {', '.join(stale)}")
    wrapped = headers.read(HEADERS[:2])
    folder = ROOT / "bindings/csharp/Tinderwild/Generated"
    return {
        folder / "Native.cs": csharp_types.native(api, core),
        folder / "Structs.cs": csharp_types.structs(api),
        folder / "Methods.cs": csharp_methods.methods(wrapped),
    }


def web_files(core: headers.Api) -> dict[Path, str]:
    folder = ROOT / "bindings/web/src"
    return {
        folder / "api.generated.ts": typescript.types(core),
        folder / "tables.generated.ts": typescript.tables(core),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the C# files are stale")
    parser.add_argument("--web", action="store_true", help="write the web package's files, which are not committed")
    parser.add_argument("--layouts", type=int, metavar="POINTER_SIZE", help="print a C program that prints layouts")
    parser.add_argument("--callers", type=Path, help="write the C file with which a test calls the API at random")
    options = parser.parse_args()
    core = headers.read(HEADERS[:1])
    if options.callers:
        options.callers.write_text(random_callers.program(core))
        return
    if options.layouts:
        included = HEADERS[:1] if options.layouts == typescript.POINTER_SIZE else HEADERS
        sys.stdout.write(layout_check.program(headers.read(included), included, options.layouts))
        return
    for path, text in (web_files(core) if options.web else csharp_files(headers.read(HEADERS), core)).items():
        if not options.check:
            path.write_text(text)
        elif not path.exists() or path.read_text() != text:
            sys.exit(f"{path.relative_to(ROOT)} is stale: run scripts/generate-bindings")


if __name__ == "__main__":
    main()
