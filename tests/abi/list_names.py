"""list_names.py TOOL prints what abidiff cannot see: constants, fields, scene keys, flags and the tool's outputs."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "bindings" / "generator"))

import headers  # noqa: E402


def tool(*arguments):
    return subprocess.run([sys.argv[1], *arguments], check=True, text=True, stdout=subprocess.PIPE).stdout


def may_grow(api, name):
    """Whether its size goes with it, or the library only ever hands a pointer to it to a hook."""
    followers = [
        after.name
        for function in api.functions.values()
        for parameter, after in zip(function.parameters, function.parameters[1:] + [headers.Variable("", None)])
        if parameter.type.base == name
    ]
    is_given_to_hooks = name in ("tw_node_call", "tw_pattern_ring")
    has_own_size = api.structs[name].fields[0].name == "struct_size"
    return is_given_to_hooks or has_own_size or (followers and all(after.endswith("size") for after in followers))


def declarations():
    api = headers.read([ROOT / "include" / "tinderwild" / name for name in ("tinderwild.h", "files.h", "vulkan.h")])
    for constant in api.constants:
        yield f"constant {constant.name} {constant.value}"
    for name, struct in api.structs.items():
        if not may_grow(api, name):
            yield f"size {name} {api.layout(name, 8).size}"
        for member, offset in zip(struct.fields, api.layout(name, 8).offsets):
            kind = member.type.base + "*" * member.type.pointers + f"[{member.type.length}]" * (member.type.length > 0)
            if not member.name.startswith("reserved"):
                yield f"field {name} {member.name} {kind} at {offset}"


def scene_keys(node, path):
    if isinstance(node, list):
        for item in node:
            yield from scene_keys(item, path)
    elif isinstance(node, dict):
        for word, child in node.items():
            if word in ("properties", "definitions"):
                for key, value in child.items():
                    yield f"key {path}.{key}"
                    yield from scene_keys(value, f"{path}.{key}" if word == "properties" else key)
            else:
                yield from scene_keys(child, path)


def flags():
    for command in re.findall(r"^  ([a-z]+)  ", tool("--help"), re.MULTILINE):
        yield f"command {command}"
        for flag in re.findall(r"^  (?:-\w, )?(--[a-z-]+)", tool(command, "--help"), re.MULTILINE):
            yield f"flag {command} {flag}"


def report_fields(node, path):
    yield f"output {path}"
    if isinstance(node, dict):
        for key, child in node.items():
            yield from report_fields(child, f"{path}.{key}")
    elif isinstance(node, list) and node:
        yield from report_fields(node[0], path)


def outputs():
    with tempfile.TemporaryDirectory() as folder:
        scene = str(ROOT / "tests" / "formats" / "1" / "busy.yaml")
        yield from report_fields(json.loads(tool("run", scene, "--seconds", "2", "--json", "--dump", folder)), "run")
        for table in Path(folder).glob("*.csv"):
            for index, column in enumerate(table.read_text().splitlines()[0].split(",")):
                yield f"column {table.name} {index} {column}"


for lines in (declarations(), scene_keys(json.loads(tool("schema")), "scene"), flags(), outputs()):
    print("\n".join(lines))
