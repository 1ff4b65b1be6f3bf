"""The YAML files that people write by hand: configs and languages."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from bedside_app.domain.errors import BedsideError

MAX_YAML_BYTES = 100_000


def read_yaml(path: Path, what: str) -> Mapping[str, Any]:
    """The file's keys and values. `what` names the kind of file in any error."""
    try:
        if path.stat().st_size > MAX_YAML_BYTES:
            raise ValueError(f"it is over the limit of {MAX_YAML_BYTES:,} bytes")
        content = yaml.load(path.read_bytes(), _UniqueKeyLoader) or {}
    except yaml.reader.ReaderError:
        raise BedsideError(
            f"Cannot read the {what} {path}. Save it as plain text in UTF-8."
        ) from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise BedsideError(
            f"Cannot read the {what} {path}{line}: {error.problem}. Indent with spaces, follow "
            "each key with a colon and a space, and put words that hold a colon in double quotes."
        ) from None
    except RecursionError:
        raise BedsideError(f"Cannot read the {what} {path}: it is nested too deeply.") from None
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise BedsideError(f"Cannot read the {what} {path}: {error}") from None
    if not isinstance(content, dict):
        raise BedsideError(f"The {what} {path} must hold keys and values, as the shipped one does")
    return content


class _UniqueKeyLoader(yaml.SafeLoader):
    """YAML keeps only the last of two equal sections, which would drop settings in silence."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
        if len(set(keys)) < len(keys):
            raise yaml.YAMLError(f"'{max(keys, key=keys.count)}' is given twice; keep one")
        return super().construct_mapping(node, deep)


# YAML would read `No` as false and `010` as eight, so these stay text for the schemas to convert.
for _tag in ("bool", "int", "timestamp"):
    _UniqueKeyLoader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


def merge(base: Any, override: Any) -> Any:
    """`base` with whatever `override` gives laid over it, section by section."""
    if not isinstance(base, Mapping):
        return override
    if override is None:  # a section whose keys are all commented out
        return base
    if not isinstance(override, Mapping):
        return override
    return dict(base) | {key: merge(base.get(key), value) for key, value in override.items()}
