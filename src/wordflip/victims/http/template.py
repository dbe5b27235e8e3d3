"""A request's body, as JSON data in which a whole string such as "$text" stands for a value.

Values replace nodes of the parsed template and are never looked into, so a text cannot change the request's shape.
"""

import json
from collections.abc import Mapping
from typing import Any

from wordflip.core import InputError

PLACEHOLDERS = ("$texts", "$text", "$contexts", "$context", "$key")


def parse(template: Any, setting: str) -> Any:
    if isinstance(template, str) and template not in PLACEHOLDERS:
        try:
            template = json.loads(template)
        except ValueError as error:
            raise InputError(f'--with {setting} is not JSON, as {{"text": "$text"}} is ({error})') from None
    for string in _strings(template):
        if string not in PLACEHOLDERS and (found := [name for name in PLACEHOLDERS if name in string]):
            raise InputError(f'--with {setting}: "{found[0]}" must be a whole string, with nothing else in its quotes')
    return template


def placeholders(template: Any) -> set[str]:
    return set(_strings(template)).intersection(PLACEHOLDERS)


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(template, Mapping):
        return {name: fill(value, values) for name, value in template.items()}
    if isinstance(template, list):
        return [fill(value, values) for value in template]
    return values.get(template, template) if isinstance(template, str) else template


def _strings(template: Any) -> list[str]:
    if isinstance(template, Mapping | list):
        values = template.values() if isinstance(template, Mapping) else template
        return [string for value in values for string in _strings(value)]
    return [template] if isinstance(template, str) else []
