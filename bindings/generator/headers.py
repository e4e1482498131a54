"""The public headers as data, read from clang's syntax tree."""

import json
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SCALAR_SIZES = {
    "char": 1,
    "uint8_t": 1,
    "uint16_t": 2,
    "uint32_t": 4,
    "int32_t": 4,
    "tw_result": 4,
    "float": 4,
    "uint64_t": 8,
    "int64_t": 8,
    "tw_id": 8,
    "double": 8,
}
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
INCLUDE = re.compile(r'^#include "(.*)"$', re.MULTILINE)


@dataclass(frozen=True)
class Type:
    base: str
    pointers: int = 0
    is_const: bool = False
    length: int = 0  # of an array


@dataclass
class Variable:
    name: str
    type: Type
    doc: str = ""


@dataclass
class Struct:
    name: str
    fields: list[Variable]
    doc: str


@dataclass
class Function:
    name: str
    result: Type
    parameters: list[Variable]
    doc: str

    @property
    def named_doc(self) -> str:
        """With the C name, which is the one that the manual uses."""
        return f"{self.name}: {self.doc}" if self.doc else self.name


@dataclass
class Constant:
    name: str
    value: int
    doc: str


@dataclass
class Layout:
    size: int
    alignment: int
    offsets: list[int]


@dataclass
class Api:
    constants: list[Constant] = field(default_factory=list)
    structs: dict[str, Struct] = field(default_factory=dict)
    handles: list[str] = field(default_factory=list)
    functions: dict[str, Function] = field(default_factory=dict)

    def layout(self, name: str, pointer_size: int) -> Layout:
        """Every field lies at its natural alignment, on each platform that we build for."""
        layout = Layout(0, 1, [])
        for member in self.structs[name].fields:
            if member.type.pointers:
                size = alignment = pointer_size
            elif member.type.base in self.structs:
                inner = self.layout(member.type.base, pointer_size)
                size, alignment = inner.size, inner.alignment
            else:
                size = alignment = SCALAR_SIZES[member.type.base]
            layout.offsets.append(layout.size + -layout.size % alignment)
            layout.size = layout.offsets[-1] + size * max(member.type.length, 1)
            layout.alignment = max(layout.alignment, alignment)
        layout.size += -layout.size % layout.alignment
        return layout


def parse_type(text: str) -> Type:
    length = re.search(r"\[(\d+)\]", text)
    words = [word for word in re.findall(r"[A-Za-z_]\w*", text) if word not in ("const", "struct")]
    if words[0].startswith("Vk"):
        # Vulkan's handles are pointers, but for a buffer's, which has 64 bits everywhere.
        return Type("uint64_t") if words[0] == "VkBuffer" else Type("void", 1)
    return Type(words[0], text.count("*"), text.startswith("const"), int(length[1]) if length else 0)


def joined(header: Path, seen: set[Path]) -> str:
    """One text for a header and all that it includes, so that the tree's offsets index it."""
    if header in seen:
        return ""
    seen.add(header)
    return INCLUDE.sub(lambda match: joined(header.parent / match[1], seen), header.read_text())


def plain(comment: str) -> str:
    return " ".join(re.sub(r"^\s*\*", "", comment[2:-2], flags=re.MULTILINE).split())


def comment_above(text: str, offset: int) -> str:
    """The last comment of its paragraph. "Create and destroy" heads several declarations, and "Creates" only one."""
    paragraph = text[text.rfind("\n\n", 0, offset) : offset]
    comments = [match for match in COMMENT.finditer(paragraph) if paragraph[match.start() - 1] == "\n"]
    if not comments:
        return ""
    doc = plain(comments[-1][0])
    is_first = ";" not in paragraph[comments[-1].end() :]
    return doc if is_first or not doc.split()[0].endswith("s") else ""


def comment_beside(text: str, offset: int) -> str:
    match = COMMENT.search(text, offset)
    return plain(match[0]) if match and "\n" not in text[offset : match.start()] else ""


def children(node: dict[str, Any], kind: str) -> list[dict[str, Any]]:
    return [child for child in node.get("inner", []) if child["kind"] == kind]


def variables(text: str, node: dict[str, Any], kind: str) -> list[Variable]:
    return [
        Variable(child["name"], parse_type(child["type"]["qualType"]), comment_beside(text, child["loc"]["offset"]))
        for child in children(node, kind)
    ]


def constants(text: str, node: dict[str, Any]) -> list[Constant]:
    found: list[Constant] = []
    for child in children(node, "EnumConstantDecl"):
        given = children(child, "ConstantExpr")
        value = int(given[0]["value"]) if given else found[-1].value + 1 if found else 0
        found.append(Constant(child["name"], value, comment_beside(text, child["loc"]["offset"])))
    return found


def add_declaration(api: Api, text: str, node: dict[str, Any]) -> None:
    name = node.get("name", "")
    if node["kind"] == "EnumDecl" and children(node, "EnumConstantDecl")[0]["name"].startswith("TW_"):
        api.constants += constants(text, node)
    elif not name.startswith("tw_"):
        return
    elif node["kind"] == "FunctionDecl":
        result = parse_type(node["type"]["qualType"].split("(")[0])
        doc = comment_above(text, node["loc"]["offset"])
        api.functions[name] = Function(name, result, variables(text, node, "ParmVarDecl"), doc)
    elif node["kind"] == "RecordDecl" and node.get("completeDefinition"):
        api.structs[name] = Struct(name, variables(text, node, "FieldDecl"), comment_above(text, node["loc"]["offset"]))
    elif node["kind"] == "RecordDecl":
        api.handles.append(name)


def read(headers: list[Path]) -> Api:
    seen: set[Path] = set()
    text = "".join(joined(header, seen) for header in headers).encode("ascii", "replace").decode()
    command = ["clang", "-x", "c", "-std=c11", "-fsyntax-only", "-Xclang", "-ast-dump=json", "-"]
    tree = json.loads(subprocess.run(command, input=text, text=True, check=True, stdout=subprocess.PIPE).stdout)
    api = Api()
    for node in tree["inner"]:
        add_declaration(api, text, node)
    api.handles = [name for name in dict.fromkeys(api.handles) if name not in api.structs]
    return api
