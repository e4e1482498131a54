"""The safe C# layer: a method for each function, with spans, typed ids and exceptions."""

from collections import defaultdict
from dataclasses import dataclass, field

from csharp_types import array_type, block, id_type, identifier, source, summary, value_type
from headers import Api
from roles import Parameter, Role, Signature, camel, initializer_of, pascal, signatures

LISTED_IDS = {"tw_flock_list_visible": "flock", "tw_flock_list_routes": "route"}


@dataclass
class Method:
    """The parts of a method, gathered parameter by parameter."""

    signature: Signature
    owner: str  # the expression of the handle whose method it is
    declared: list[tuple[str, str]] = field(default_factory=list)  # each with its default, or ""
    before: list[str] = field(default_factory=list)
    pins: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    results: list[tuple[str, str, str]] = field(default_factory=list)  # type, name and value


def element_type(signature: Signature, parameter: Parameter) -> str:
    if parameter.width > 1:
        return array_type(parameter.base, parameter.width)
    if parameter.is_flag:
        return "bool"
    if parameter.base != "tw_id":
        return value_type(parameter.base)
    if parameter.name in ("out_id", "out_ids"):
        return id_type(signature.group)
    if parameter.name in ("id", "ids", "out_first_id") and signature.group == "flock":
        return id_type(LISTED_IDS.get(signature.function.name, "member"))
    return id_type(parameter.name)


def length_of(signature: Signature, name: str) -> str:
    if "." in name:
        return f"{name.split('.')[0]}.{pascal(name.split('.')[1])}"
    parameter = signature.named(name)
    return f"{identifier(parameter.of)}.Length" if parameter.role == Role.LENGTH else identifier(name)


def add_array(method: Method, parameter: Parameter) -> None:
    name, element = identifier(parameter.name), element_type(method.signature, parameter)
    span = "ReadOnlySpan" if parameter.role == Role.ARRAY else "Span"
    method.declared.append((f"{span}<{element}> {name}", "default" * parameter.is_optional))
    if parameter.needs:
        needed = " * ".join(length_of(method.signature, need) for need in parameter.needs)
        method.before.append(f"Library.CheckLength({name}.Length, (ulong){needed}, nameof({name}));")
    # Mono 6 cannot pin a ReadOnlySpan itself.
    method.pins.append(f"fixed ({element}* {camel(parameter.name)}Pointer = &MemoryMarshal.GetReference({name}))")
    pointer = f"({value_type(parameter.base)}*){camel(parameter.name)}Pointer"
    # Null asks a list for its size. Only Span.Empty pins as null, and not the empty rest of a full buffer.
    is_list = any(count.of == parameter.name for count in method.signature.having(Role.WRITTEN))
    method.arguments.append(pointer if is_list else f"{name}.IsEmpty ? null : {pointer}")


def pointer_to(parameter: Parameter, element: str, variable: str) -> str:
    raw = value_type(parameter.base)
    return f"&{variable}" if element == raw else f"({raw}*)&{variable}"


def add_output(method: Method, parameter: Parameter) -> None:
    name, element = identifier(parameter.name), element_type(method.signature, parameter)
    stored = "Flag" if parameter.is_flag else element
    method.before.append(f"{stored} {name} = default;")
    method.results.append((element, pascal(parameter.name.removeprefix("out_")), name))
    method.arguments.append(pointer_to(parameter, stored, name))


def add_input(method: Method, parameter: Parameter) -> None:
    name, element = identifier(parameter.name), element_type(method.signature, parameter)
    variable = f"{name}Value" if parameter.is_optional else name
    pointer = pointer_to(parameter, element, variable)
    if parameter.is_optional:
        method.declared.append((f"{element}? {name}", "null"))
        method.before.append(f"{element} {variable} = {name}.GetValueOrDefault();")
        method.arguments.append(f"{name}.HasValue ? {pointer} : null")
    else:
        method.declared.append((f"{element} {name}", ""))
        method.arguments.append(pointer)
    if parameter.base in ("tw_cell_block", "tw_shape"):
        # These have no Default. And with a smaller size, the library would not see the sides that a span must match.
        method.before.append(f"{variable}.StructSize = (uint)sizeof({element});")


def add_parameter(method: Method, parameter: Parameter) -> None:
    signature, name, kind = method.signature, identifier(parameter.name), value_type(parameter.base)
    match parameter.role:
        case Role.HANDLE if parameter is signature.parameters[0]:
            method.arguments.append(f"{method.owner}.Address")
        case Role.HANDLE:
            method.declared.append((f"{kind} {name}", ""))
            method.arguments.append(f"{name}.Address")
        case Role.OUT_HANDLE:
            parent = method.owner if signature.receiver == "tw_world" else "null"
            method.before.append(f"IntPtr {name} = default;")
            method.results.append((kind, "", f"new {kind}({name}, {parent})"))
            method.arguments.append(f"&{name}")
        case Role.TEXT:
            method.declared.append((f"string? {name}", "null") if parameter.is_optional else (f"string {name}", ""))
            method.before.append(f"using var {name}Text = new Utf8({name}, stackalloc byte[Utf8.StackSize]);")
            method.arguments.append(f"{name}Text.Address")
        case Role.OUT_TEXT if not signature.having(Role.WRITTEN):
            method.before.append(f"Span<byte> {name} = stackalloc byte[Tw.MessageSize];")
            method.pins.append(f"fixed (byte* {name}Pointer = {name})")
            method.results.append(("string", "", f"Utf8.Decode({name})"))
            method.arguments.append(f"{name}Pointer")
        case Role.ARRAY | Role.OUT_ARRAY | Role.OUT_TEXT:
            add_array(method, parameter)
        case Role.ERROR:
            method.before.append("ErrorText error = default;")
            method.arguments.append("&error")
        case Role.LENGTH:
            method.arguments.append(f"({kind}){identifier(parameter.of)}.Length")
        case Role.SIZE:
            method.arguments.append(f"(uint)sizeof({value_type(signature.named(parameter.of).base)})")
        case Role.STRIDE:
            method.arguments.append("0")
        case Role.FIRST:
            method.arguments.append("first")
        case Role.WRITTEN:
            method.before.append(f"{kind} written = 0;")
            method.results.append(("int", "Count", "checked((int)written)"))
            method.arguments.append("&written")
        case Role.NUMBER:
            method.declared.append((f"{element_type(signature, parameter)} {name}", ""))
            method.arguments.append(f"{name} ? 1u : 0u" if parameter.is_flag else name)
        case Role.STRUCT | Role.VECTOR:
            add_input(method, parameter)
        case _:
            add_output(method, parameter)


def declaration(declared: list[tuple[str, str]]) -> str:
    """Only the parameters at the end may have defaults."""
    return ", ".join(
        f"{text} = {default}" if all(later for _, later in declared[index:]) else text
        for index, (text, default) in enumerate(declared)
    )


def check_of(method: Method) -> str:
    signature = method.signature
    if signature.having(Role.ERROR):
        return "Library.ThrowIfFailed(result, error)"
    if any(parameter.base == "tw_loader" for parameter in signature.having(Role.HANDLE)[1:]):
        return "loader.ThrowIfFailed(result)"
    has_message = signature.receiver and signature.function.name != "tw_loader_format_messages"
    return f"{method.owner if has_message else 'Library'}.ThrowIfFailed(result)"


def ending(method: Method) -> tuple[str, list[str]]:
    """The return type, and the statements from the call on."""
    function = method.signature.function
    call = f"Native.{function.name}({', '.join(method.arguments)})"
    if function.result.base == "char":
        text = f"Marshal.PtrToStringUTF8((IntPtr){call})"
        return ("string?", [f"return {text};"]) if method.signature.is_search else ("string", [f"return {text}!;"])
    if function.result.base != "tw_result":
        return value_type(function.result.base), [f"return {call};"]
    if not method.results:
        return "Result", [f"Result result = {call};", f"return {check_of(method)};"]
    if method.signature.may_be_partial:
        method.results.append(("Result", "Result", "result"))
    kind, _, value = method.results[0]
    if len(method.results) > 1:
        kind = f"({', '.join(f'{each} {name}' for each, name, _ in method.results)})"
        value = f"({', '.join(each for _, _, each in method.results)})"
    missing = ["if (result == Result.ErrorNoMatch)", *block(["return null;"])] if method.signature.is_search else []
    return kind + "?" * bool(missing), [
        f"Result result = {call};",
        *missing,
        f"{check_of(method)};",
        f"return {value};",
    ]


def whole_list_lines(method: Method, head: str) -> list[str]:
    """A second form, which asks for the size and allocates."""
    output = method.signature.named(method.signature.having(Role.WRITTEN)[0].of)
    name, element = identifier(output.name), element_type(method.signature, output)
    names = [text.split()[-1] for text, _ in method.declared if text != "uint first"]
    kept = [each for each in method.declared if each[0].split()[-1] not in (name, "first")]
    asking = ", ".join(f"Span<{element}>.Empty" if each == name else each for each in names)
    filling = ", ".join(f"{name}.AsSpan()" if each == name else each for each in names)
    called, is_text = head.split()[-1], output.role == Role.OUT_TEXT
    body = [
        f"var {name} = new {element}[{called}({asking})];",
        f"{called}({filling});",
        f"return Utf8.Decode({name});" if is_text else f"return {name};",
    ]
    start = head.removesuffix(called) + ("string" if is_text else f"{element}[]")
    doc = summary(f"{method.signature.function.name}, whole and in new memory.")
    return [*doc, f"{start} {called}({declaration(kept)})", *block(body), ""]


def method_lines(signature: Signature, name: str) -> list[str]:
    method = Method(signature, "world" if signature.group else "this")
    for parameter in signature.parameters:
        add_parameter(method, parameter)
    if signature.having(Role.FIRST):
        method.declared.append(("uint first", "0"))
    kind, statements = ending(method)
    body = method.before + (method.pins + block(statements) if method.pins else statements)
    start = "public" if signature.receiver else "public static"
    lines = [
        *summary(signature.function.named_doc),
        f"{start} {kind} {name}({declaration(method.declared)})",
        *block(body),
        "",
    ]
    return lines + (whole_list_lines(method, f"{start} {name}") if signature.having(Role.WRITTEN) else [])


def place_of(api: Api, signature: Signature) -> tuple[str, str]:
    """The type that has the method, and the method's name there."""
    if signature.group:
        return f"readonly unsafe partial struct {pascal(signature.group)}Methods", pascal(signature.method)
    if signature.receiver:
        return f"sealed unsafe partial class {pascal(signature.receiver)}", pascal(signature.method)
    made = signature.having(Role.OUT_HANDLE)
    if made:
        return f"sealed unsafe partial class {pascal(made[0].base)}", "Create"
    first = signature.parameters[0] if signature.parameters else None
    if first and first.role == Role.OUT_STRUCT and signature.function.name.startswith(first.base):
        rest = signature.function.name.removeprefix(f"{first.base}_")
        return f"unsafe partial struct {pascal(first.base)}", f"From{pascal(rest)}"
    return "static unsafe partial class Library", pascal(signature.method)


def methods(api: Api) -> str:
    members: dict[str, list[str]] = defaultdict(list)
    for handle in api.handles:
        # Errors become exceptions, and so must not be printed too.
        start = f"_ = Native.{handle}_set_quiet(address, 1, null); " if handle in ("tw_world", "tw_loader") else ""
        members[f"sealed unsafe partial class {pascal(handle)}"] += [
            f"internal {pascal(handle)}(IntPtr address, Handle? parent) : base(address, parent) {{ {start}}}",
            "",
            f"private protected override void Destroy(IntPtr address) => Native.{handle}_destroy(address);",
            "",
        ]
    wrapped = signatures(api)
    for group in sorted({pascal(signature.group) for signature in wrapped} - {""}):
        members["sealed unsafe partial class World"] += [
            f"public {group}Methods {group} => new {group}Methods(this);",
            "",
        ]
        members[f"readonly unsafe partial struct {group}Methods"] += [
            "private readonly World world;",
            "",
            f"internal {group}Methods(World world) => this.world = world;",
            "",
        ]
    initializers = {initializer_of(api, struct) for struct in api.structs}
    for signature in wrapped:
        if signature.function.name not in initializers:
            owner, name = place_of(api, signature)
            members[owner] += method_lines(signature, name)
    return source(
        [
            line
            for owner, body in members.items()
            for line in [f"public {owner}{' : Handle' * owner.startswith('sealed')}", *block(body), ""]
        ]
    )
