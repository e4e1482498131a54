"""What each parameter of a C function is for, by the conventions of base.h. The safe layers are written from this."""

from dataclasses import dataclass, field
from enum import Enum, auto

import facts
from headers import Api, Function, Variable


class Role(Enum):
    HANDLE = auto()
    NUMBER = auto()
    TEXT = auto()
    STRUCT = auto()
    VECTOR = auto()
    ARRAY = auto()
    OUT_HANDLE = auto()
    OUT_NUMBER = auto()
    OUT_STRUCT = auto()
    OUT_VECTOR = auto()
    OUT_ARRAY = auto()
    OUT_TEXT = auto()
    ERROR = auto()
    LENGTH = auto()  # of the array `of`
    SIZE = auto()  # of the struct or of an element of the array `of`
    STRIDE = auto()  # always 0: tightly packed
    FIRST = auto()
    WRITTEN = auto()  # how many elements of the array `of` were filled


@dataclass
class Parameter:
    name: str
    base: str
    role: Role
    width: int = 1
    of: str = ""
    is_optional: bool = False
    is_flag: bool = False
    needs: list[str] = field(default_factory=list)  # an array holds the product of these, such as "block.rows"


@dataclass
class Signature:
    function: Function
    parameters: list[Parameter]
    receiver: str  # the handle that it is a method of, or ""
    group: str  # for a world's methods, such as "fire"
    method: str

    @property
    def is_search(self) -> bool:
        return self.function.name in facts.SEARCHES

    @property
    def may_be_partial(self) -> bool:
        return self.function.name in facts.MAY_BE_PARTIAL

    def having(self, *roles: Role) -> list[Parameter]:
        return [parameter for parameter in self.parameters if parameter.role in roles]

    def named(self, name: str) -> Parameter:
        return next(parameter for parameter in self.parameters if parameter.name == name)


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.removeprefix("tw_").split("_"))


def camel(name: str) -> str:
    return pascal(name)[:1].lower() + pascal(name)[1:]


def is_plural(variable: Variable, later: list[str]) -> bool:
    """A struct is one thing however its name ends, unless something says how many."""
    is_counted = any(name.endswith(("stride", "stride_bytes", "_size", "count")) for name in later)
    return variable.name.endswith("s") and (is_counted or variable.name == "out_ids")


def pointer_role(api: Api, variable: Variable, later: list[str]) -> Role:
    base, is_input = variable.type.base, variable.type.is_const
    if base in api.handles:
        return Role.OUT_HANDLE if variable.type.pointers == 2 else Role.HANDLE
    if base == "char":
        return Role.TEXT if is_input else Role.OUT_TEXT
    if base == "tw_error":
        return Role.ERROR
    if variable.name in facts.VECTORS and base in ("float", "double"):
        return Role.VECTOR if is_input else Role.OUT_VECTOR
    if base in api.structs and not is_plural(variable, later):
        return Role.STRUCT if is_input else Role.OUT_STRUCT
    if variable.name in ("out_count", "out_size"):
        return Role.WRITTEN
    if variable.name.startswith("out_") and variable.name != "out_ids":
        return Role.OUT_NUMBER
    return Role.ARRAY if is_input else Role.OUT_ARRAY


def first_roles(api: Api, function: Function) -> list[Parameter]:
    names = [variable.name for variable in function.parameters]
    axes = 2 if function.name.startswith(facts.ON_THE_GROUND) else 3
    parameters = []
    for index, variable in enumerate(function.parameters):
        role = pointer_role(api, variable, names[index + 1 :]) if variable.type.pointers else Role.NUMBER
        base = "uint8_t" if variable.type.base == "void" else variable.type.base
        parameter = Parameter(variable.name, base, role)
        if variable.type.pointers and base in ("float", "double", "uint8_t"):
            parameter.width = facts.WIDTHS.get(variable.name, 1) or axes
        parameter.is_optional = variable.name == "origin" or variable.name in facts.OPTIONAL.get(function.name, ())
        parameter.is_flag = facts.is_flag(function.name, variable.name, base)
        parameters.append(parameter)
    return parameters


def link_number(parameters: list[Parameter], index: int) -> None:
    """Finds what a count, a size or a stride belongs to."""
    number, before = parameters[index], parameters[index - 1]
    arrays = [other for other in parameters if other.role in (Role.ARRAY, Role.OUT_ARRAY, Role.OUT_TEXT)]
    outputs = [other for other in arrays if other.role != Role.ARRAY]
    if number.name.endswith(("stride", "stride_bytes")):
        number.role = Role.STRIDE
    elif number.name == "first":
        number.role = Role.FIRST
    elif number.name == "capacity":
        number.role, number.of = Role.LENGTH, outputs[0].name
    elif number.name == "size" and before.role == Role.ARRAY:
        number.role, number.of = Role.LENGTH, before.name
    elif number.name.endswith("size") and before.role in (Role.OUT_STRUCT, Role.ARRAY, Role.OUT_ARRAY):
        number.role, number.of = Role.SIZE, before.name
    elif number.name.endswith("_count") and before.role == Role.ARRAY:
        number.role, number.of = Role.LENGTH, before.name
    elif number.name == "count" and arrays and arrays[0].role == Role.ARRAY and not arrays[0].is_optional:
        number.role, number.of = Role.LENGTH, arrays[0].name


def needed_length(function: Function, parameters: list[Parameter]) -> list[str]:
    names = {parameter.name for parameter in parameters}
    if "count" in names:
        return ["count"]
    if {"columns", "rows"} <= names:
        return ["columns", "rows"]
    for parameter in parameters:
        if parameter.role == Role.STRUCT and parameter.base in facts.SIDES:
            return [f"{parameter.name}.{side}" for side in facts.SIDES[parameter.base]]
    raise SystemExit(f"{function.name}: nothing says how long one of its arrays is")


def link(function: Function, parameters: list[Parameter]) -> None:
    for index, parameter in enumerate(parameters):
        if parameter.role == Role.NUMBER and parameter.base in ("uint32_t", "uint64_t"):
            link_number(parameters, index)
    measured = {parameter.of for parameter in parameters if parameter.role == Role.LENGTH}
    for parameter in parameters:
        if parameter.role == Role.WRITTEN:
            parameter.of = next(other.of for other in parameters if other.name == "capacity")
        if parameter.role in (Role.ARRAY, Role.OUT_ARRAY) and parameter.name not in measured:
            parameter.needs = needed_length(function, parameters)


def is_raw_only(api: Api, function: Function) -> bool:
    """Callbacks and what serves them, pointers of no fixed type, and what the safe layers do for themselves."""
    return function.name.endswith("_get_error") or any(
        variable.type.base.endswith(("_fn", "_call"))
        or variable.type.base == "void"
        and variable.name != "bytes"
        or variable.type.base in api.handles
        and variable.type.pointers == 1
        and function.result.base == "void"
        for variable in function.parameters
    )


def signature_of(api: Api, function: Function) -> Signature:
    parameters = first_roles(api, function)
    link(function, parameters)
    receiver = parameters[0].base if parameters and parameters[0].role == Role.HANDLE else ""
    group, method = "", function.name.removeprefix(f"{receiver}_" if receiver else "tw_")
    if receiver == "tw_world" and method == function.name:
        name = function.name.removeprefix("tw_")
        made = [parameter.base.removeprefix("tw_") for parameter in parameters if parameter.role == Role.OUT_HANDLE]
        nouns = [*facts.LONG_NOUNS, *made, *(handle.removeprefix("tw_") for handle in api.handles), name.split("_")[0]]
        group = next(noun for noun in nouns if name.startswith(f"{noun}_"))
        method = name.removeprefix(f"{group}_")
    return Signature(function, parameters, receiver, group, method)


def signatures(api: Api) -> list[Signature]:
    return [signature_of(api, function) for function in api.functions.values() if not is_raw_only(api, function)]


def initializer_of(api: Api, struct: str) -> str:
    """The function that fills a struct with its defaults, or ""."""
    function = api.functions.get(f"{struct}_init")
    return function.name if function and len(function.parameters) == 2 else ""
