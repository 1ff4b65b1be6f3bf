"""Lets several commands share a group of options, which Typer alone cannot do."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any, get_args


@dataclass(frozen=True)
class OptionGroup:
    """In `Annotated[T, OptionGroup(make)]`, stands for the parameters of `make`, which gives T."""

    make: Callable[..., Any]
    without: Collection[str] = ()

    @property
    def parameters(self) -> list[Parameter]:
        return [p for p in signature(self.make).parameters.values() if p.name not in self.without]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer each group's options, and gives the command the value that they make."""
    groups: dict[str, OptionGroup] = {}
    shown: list[Parameter] = []
    for name, parameter in signature(command).parameters.items():
        match get_args(parameter.annotation):
            case (_, OptionGroup() as group):
                groups[name] = group
                shown += group.parameters
            case _:
                shown.append(parameter)

    @wraps(command)
    def run(**given: Any) -> None:
        made = {
            name: group.make(**{p.name: given.pop(p.name) for p in group.parameters})
            for name, group in groups.items()
        }
        command(**given, **made)

    run.__signature__ = Signature([p.replace(kind=p.KEYWORD_ONLY) for p in shown])  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in shown}
    return run
