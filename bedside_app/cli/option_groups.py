"""Lets several commands share a group of options, which Typer alone cannot do."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any, get_args


@dataclass(frozen=True)
class OptionGroup:
    """Marks a command's parameter as a group: `Annotated[T, OptionGroup(make)]`.

    The parameters of `make` become the options, and the command gets the T that it returns.
    """

    make: Callable[..., Any]
    without: Collection[str] = ()

    @property
    def parameters(self) -> list[Parameter]:
        return [p for p in signature(self.make).parameters.values() if p.name not in self.without]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Wraps a command in one whose signature has each group's options in place of the group."""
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
