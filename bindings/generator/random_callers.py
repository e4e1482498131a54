"""A C function for each of the API's, which calls it with arguments from tests/stress/caller.h."""

from headers import Api
from roles import Parameter, Role, Signature, signatures

PICKERS = {"tw_id": "pick_id", "float": "(float)pick_real", "double": "pick_real"}


def element_size(parameter: Parameter) -> str:
    return f"{parameter.width} * sizeof({parameter.base})"


def length(signature: Signature, array: Parameter) -> str:
    if not array.needs:
        return next(each.name for each in signature.having(Role.LENGTH) if each.of == array.name)
    factors = [
        f"({need.split('.')[0]} ? {need.replace('.', '->')} : UINT32_MAX)" if "." in need else need
        for need in array.needs
    ]
    return "(uint64_t)" + " * ".join(factors)


def declaration(signature: Signature, parameter: Parameter) -> str:
    name, base = parameter.name, parameter.base
    match parameter.role:
        case Role.HANDLE:
            return f'{base}* {name} = pick_handle(self, "{base}");'
        case Role.NUMBER | Role.FIRST:
            return f'{base} {name} = {PICKERS.get(base, f"({base})pick_integer")}(self, "{name}");'
        case Role.LENGTH:
            return f"{base} {name} = pick_length(self);"
        case Role.SIZE:
            return f"{base} {name} = pick_size(self, {element_size(signature.named(parameter.of))});"
        case Role.STRIDE:
            return f"{base} {name} = pick_stride(self);"
        case Role.TEXT:
            return f'const char* {name} = pick_text(self, "{name}");'
        case Role.STRUCT | Role.VECTOR:
            return f'{base}* {name} = pick_input(self, "{name}", "{base}", {element_size(parameter)}, 1);'
        case Role.ARRAY:
            count = length(signature, parameter)
            return f'{base}* {name} = pick_input(self, "{name}", "{base}", {element_size(parameter)}, {count});'
        case Role.OUT_ARRAY | Role.OUT_TEXT:
            return f"{base}* {name} = pick_output(self, {element_size(parameter)}, {length(signature, parameter)});"
        case Role.OUT_HANDLE:
            return f'{base}** {name} = ({base}**)place_for_handle(self, "{base}");'
        case _:
            return f"{base}* {name} = pick_output(self, {element_size(parameter)}, 1);"


def caller_lines(signature: Signature) -> list[str]:
    arrays = (Role.ARRAY, Role.OUT_ARRAY, Role.OUT_TEXT)
    counts_first = sorted(signature.parameters, key=lambda parameter: parameter.role in arrays)
    call = f"{signature.function.name}({', '.join(parameter.name for parameter in signature.parameters)})"
    ending = f"return {call};" if signature.function.result.base == "tw_result" else f"{call};\n    return TW_OK;"
    return [
        f"static tw_result call_{signature.function.name}(caller* self) {{",
        "    (void)self;",
        *(f"    {declaration(signature, parameter)}" for parameter in counts_first),
        f"    {ending}",
        "}",
        "",
    ]


def program(api: Api) -> str:
    called = [signature for signature in signatures(api) if signature.function.name != "tw_world_create"]
    return "\n".join(
        [
            '#include "stress/caller.h"',
            "",
            *(line for signature in called for line in caller_lines(signature)),
            "const api_function api_functions[] = {",
            *(f'    {{"{signature.function.name}", call_{signature.function.name}}},' for signature in called),
            "};",
            f"const uint32_t api_function_count = {len(called)};",
            "",
        ]
    )
