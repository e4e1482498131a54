"""A C program that prints the size and the offsets of every struct, for the bindings' tests to compare with."""

from pathlib import Path

from headers import Api


def program(api: Api, headers: list[Path], pointer_size: int) -> str:
    """It also fails to compile wherever the layout that we work out for the web is not the compiler's."""
    assertions, prints = [], []
    for struct in api.structs.values():
        layout = api.layout(struct.name, pointer_size)
        measures = [(struct.name, f"sizeof({struct.name})", layout.size)]
        measures += [
            (f"{struct.name}.{member.name}", f"offsetof({struct.name}, {member.name})", offset)
            for member, offset in zip(struct.fields, layout.offsets)
        ]
        assertions += [f'_Static_assert({measure} == {value}, "{name}");' for name, measure, value in measures]
        prints += [f'    printf("{name} %d\\n", (int){measure});' for name, measure, _ in measures]
    includes = ["stddef.h", "stdio.h", *(f"tinderwild/{header.name}" for header in headers)]
    return "\n".join([*(f"#include <{name}>" for name in includes), *assertions, "int main(void) {", *prints, "}", ""])
