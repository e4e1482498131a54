"""Holds the sources to docs/architecture.md: python3 tests/layers.py BUILD_FOLDER, from the project's root."""

import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

MOST_FILES = 24

# Lowest first. A folder may use those in earlier entries, and none that shares its own.
LAYERS = ["base", "space tree", "field", "fire flock agent", "burnable", "pattern", "leaves", "world", "view"]
SUBFOLDERS = {
    "tree": ["blackboard", "script", "run", "build", "compile", ""],
    "fire": ["cells", "front", "control", "query", "sync", ""],
}
# Headers that all the subfolders beside them use.
COMMON = {"fire/fire.h", "fire/state.h"}
PRIVATE = {"space/state.h": "src/space/", "space/objects/index_state.h": "src/space/objects/"}
# The GPU library otherwise knows only the public API. This header holds nothing but numbers.
SHARED = {"flock/constants.h": "src/vulkan/"}

LEVELS = {folder: level for level, folders in enumerate(LAYERS) for folder in folders.split()}


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()


def may_use(user, used):
    """Both are paths under src, or `user` is one of the project outside it."""
    (user_folder, *user_rest), (used_folder, *used_rest) = user.split("/"), used.split("/")
    if used_folder not in LEVELS:
        return used_folder != "files" or user_folder == used_folder or used.startswith("files/io/")
    if user_folder != used_folder:
        return LEVELS.get(user_folder, -1) > LEVELS[used_folder]
    order = used not in COMMON and SUBFOLDERS.get(user_folder)
    return not order or order.index("/".join(user_rest[:-1])) >= order.index("/".join(used_rest[:-1]))


def check_includes(sources):
    for path, text in sources.items():
        for included in re.findall(r'^#include ["<](.*/.*)[">]', text, re.M):
            if included.startswith("../"):
                yield f"{path}: an include may not climb out of its folder"
            elif not path.startswith(PRIVATE.get(included, "")):
                yield f"{path}: {included} is private to {PRIVATE[included]}"
            elif included in SHARED and path.startswith(SHARED[included]):
                continue
            elif not path.startswith("tests/") and not may_use(path.removeprefix("src/"), included):
                yield f"{path}: it may not include {included}"


def check_calls(build, sources):
    """A declaration in a lower header could hide a call upward from the check of includes."""
    objects = {f"{build}/CMakeFiles/tinderwild.dir/{path}.o": path[4:] for path in sources if path.endswith(".c")}
    core = [name for name, path in objects.items() if "/src/" + path in name and path.split("/")[0] in LEVELS]
    symbols = [line.replace(": ", " ").split()[:3] for line in run("nm", "-A", "-P", "-g", *core)]
    owners = {symbol: objects[name] for name, symbol, kind in symbols if kind != "U"}
    for name, symbol, kind in symbols:
        if kind == "U" and symbol in owners and not may_use(objects[name], owners[symbol]):
            yield f"src/{objects[name]}: it may not use {symbol}, which is in {owners[symbol]}"


def check_folders(paths):
    folders = Counter(str(Path(path).parent) for path in paths if path.startswith(("src/", "apps/")))
    return (f"{folder} has {count} files; split it" for folder, count in folders.items() if count > MOST_FILES)


def check_names(sources):
    """Each type, inline function and macro that a header shares has one meaning."""
    pattern = r"^(?:\} (tw__\w+);|typedef [^;{(]*\b(tw__\w+)[;(]|(?:static inline|TW__INLINE) [^(]*\b(tw__\w+)\()"
    folders = defaultdict(set)
    for path, text in sources.items():
        if path.startswith("src/"):
            text = re.sub(r"^typedef struct (\w+) \1;$", "", text, flags=re.M)
            for name in map("".join, re.findall(pattern + r"|^#define (TW__\w+)", text, re.M)):
                folders[name].add(path.split("/")[1])
    return (f"{name} is defined in {' and '.join(sorted(found))}" for name, found in folders.items() if len(found) > 1)


def main(build):
    paths = run("git", "ls-files")
    sources = {path: Path(path).read_text() for path in paths if path.endswith((".c", ".h", ".cpp", ".inc"))}
    problems = [*check_includes(sources), *check_calls(build, sources), *check_folders(paths), *check_names(sources)]
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main(sys.argv[1])
