"""The web package's types, and the tables from which its runtime makes every call."""

import json
import textwrap
from collections import defaultdict

from facts import is_flag
from headers import Api, Struct, Variable
from roles import Parameter, Role, Signature, camel, initializer_of, pascal, signatures

POINTER_SIZE = 4
HEAD = "// Generated from the C headers by scripts/generate-bindings."
TYPED_ARRAYS = {
    "uint8_t": "Uint8Array",
    "uint32_t": "Uint32Array",
    "float": "Float32Array",
    "double": "Float64Array",
    "tw_id": "BigUint64Array",
}
RESERVED = {"from": "start", "to": "end", "class": "kind"}


def comment(doc: str, indent: str = "") -> list[str]:
    return textwrap.wrap(f"/** {doc} */", 120, initial_indent=indent, subsequent_indent=f"{indent} * ") if doc else []


def value_type(api: Api, base: str, length: int = 0) -> str:
    if base == "char":
        return "string"
    if base == "flag":
        return "boolean"
    if base in api.structs or base in api.handles:
        return pascal(base)
    if length > 1:
        return f"[{', '.join(['number'] * length)}]" if length <= 6 else "number[]"
    return "Id" if base == "tw_id" else "bigint" if base.endswith("64_t") else "number"


def field_base(struct: Struct, member: Variable) -> str:
    return "flag" if is_flag(struct.name, member.name, member.type.base) else member.type.base


def parameter_base(parameter: Parameter) -> str:
    return "flag" if parameter.is_flag else parameter.base


def output_key(parameter: Parameter) -> str:
    return camel(parameter.name.removeprefix("out_"))


def shown_fields(struct: Struct) -> list[Variable]:
    """JavaScript has no use for sizes, padding and callbacks."""
    return [
        member
        for member in struct.fields
        if member.name != "struct_size"
        and not member.name.startswith("reserved")
        and (not member.type.pointers or member.type.base == "char")
    ]


def input_type(api: Api, parameter: Parameter) -> str:
    if parameter.role == Role.STRUCT:
        return f"Given<{pascal(parameter.base)}>"
    if parameter.role == Role.VECTOR:
        return "ArrayLike<number>"
    if parameter.role == Role.ARRAY and parameter.base in api.structs:
        return f"readonly Given<{pascal(parameter.base)}>[] | ArrayBufferView"
    if parameter.role == Role.ARRAY:
        return f"ArrayLike<{value_type(api, parameter.base)}>" + " | ArrayBuffer" * (parameter.base == "uint8_t")
    kind = value_type(api, parameter_base(parameter))
    return "bigint | number" if kind == "bigint" else kind


def output_type(api: Api, parameter: Parameter) -> str:
    if parameter.role == Role.OUT_ARRAY:
        return TYPED_ARRAYS.get(parameter.base) or f"{pascal(parameter.base)}[]"
    return value_type(api, parameter_base(parameter), parameter.width)


def result_type(api: Api, signature: Signature) -> str:
    outputs = [parameter for parameter in signature.parameters if parameter.role.name.startswith("OUT_")]
    if signature.function.result.base != "tw_result":
        kind = value_type(api, signature.function.result.base)
    elif len(outputs) > 1:
        fields = [f"{output_key(each)}: {output_type(api, each)}" for each in outputs]
        kind = f"{{ {'; '.join(fields + ['isComplete: boolean'] * signature.may_be_partial)} }}"
    else:
        kind = output_type(api, outputs[0]) if outputs else "boolean"
    return f"{kind} | undefined" if signature.is_search else kind


def method_lines(api: Api, signature: Signature) -> list[str]:
    inputs = signature.having(Role.HANDLE, Role.NUMBER, Role.TEXT, Role.STRUCT, Role.VECTOR, Role.ARRAY)
    inputs = inputs[1:] if signature.receiver else inputs
    declared = []
    for index, parameter in enumerate(inputs):
        may_be_left_out = all(later.is_optional for later in inputs[index:])
        name = camel(RESERVED.get(parameter.name, parameter.name)) + "?" * may_be_left_out
        declared.append(f"{name}: {input_type(api, parameter)}{' | null' * parameter.is_optional}")
    name = camel(signature.method)
    lines = [
        *comment(signature.function.named_doc, "  "),
        f"  {name}({', '.join(declared)}): {result_type(api, signature)};",
    ]
    if signature.having(Role.OUT_ARRAY):
        declared += ["first?: number"] * len(signature.having(Role.FIRST))
        lines += comment(f"{signature.function.name} into your own array, as C lays it out. Gives the count.", "  ")
        lines.append(f"  {name}Into({', '.join(['into: ArrayBufferView', *declared])}): number;")
    return lines


def types(api: Api) -> str:
    lines = [HEAD, 'import type { Disposal, Given, Id } from "./model.js";', ""]
    for constant in api.constants:
        lines += [*comment(constant.doc), f"export const {constant.name.removeprefix('TW_')} = {constant.value};"]
    for struct in api.structs.values():
        lines += ["", *comment(struct.doc), f"export interface {pascal(struct.name)} {{"]
        for member in shown_fields(struct):
            kind = value_type(api, field_base(struct, member), member.type.length)
            lines += [*comment(member.doc, "  "), f"  {camel(member.name)}: {kind};"]
        lines.append("}")
    members: dict[str, list[str]] = defaultdict(list)
    for signature in signatures(api):
        owner = f"{pascal(signature.group)}Methods" if signature.group else pascal(signature.receiver) or "Library"
        if signature.group and owner not in members:
            members["World"].append(f"  readonly {camel(signature.group)}: {owner};")
        members[owner] += method_lines(api, signature)
    handles = {pascal(handle) for handle in api.handles}
    for owner, body in members.items():
        lines += ["", f"export interface {owner}{' extends Disposal' * (owner in handles)} {{", *body, "}"]
    return "\n".join([*lines, ""])


def struct_row(api: Api, struct: Struct) -> dict[str, object]:
    layout = api.layout(struct.name, POINTER_SIZE)
    offsets = {member.name: offset for member, offset in zip(struct.fields, layout.offsets)}
    fields = {
        camel(member.name): [
            offsets[member.name],
            "pointer" if member.type.pointers else field_base(struct, member),
            member.type.length,
        ]
        for member in shown_fields(struct)
    }
    return {
        "size": layout.size,
        "isSized": "struct_size" in offsets,
        "init": initializer_of(api, struct.name),
        "fields": fields,
    }


def function_row(signature: Signature) -> dict[str, object]:
    parameters: list[dict[str, object]] = []
    for parameter in signature.parameters:
        extras: dict[str, object] = {
            "width": parameter.width if parameter.width > 1 else 0,
            "of": parameter.of,
            "needs": parameter.needs,
            "key": output_key(parameter) if parameter.role.name.startswith("OUT_") else "",
        }
        parameters.append(
            {
                "name": parameter.name,
                "base": parameter_base(parameter),
                "role": camel(parameter.role.name.lower()),
                **{key: value for key, value in extras.items() if value},
            }
        )
    return {
        "name": signature.function.name,
        "receiver": signature.receiver,
        "group": camel(signature.group),
        "method": camel(signature.method),
        "result": signature.function.result.base,
        "mayBePartial": signature.may_be_partial,
        "parameters": parameters,
    }


def tables(api: Api) -> str:
    return "\n".join(
        [
            HEAD,
            'import type { FunctionRow, StructRow } from "./model.js";',
            "",
            "export const structs: Partial<Record<string, StructRow>> = {",
            *(f"  {name}: {json.dumps(struct_row(api, struct))}," for name, struct in api.structs.items()),
            "};",
            "",
            "export const functions: FunctionRow[] = [",
            *(f"  {json.dumps(function_row(signature))}," for signature in signatures(api)),
            "];",
            "",
        ]
    )
