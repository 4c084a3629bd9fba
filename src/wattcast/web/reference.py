"""An OpenAPI document, flattened for a page."""

from collections.abc import Mapping
from typing import Any

Schema = Mapping[str, Any]


def operations(document: Schema) -> dict[str, list[dict[str, Any]]]:
    """By tag."""
    tagged: dict[str, list[dict[str, Any]]] = {}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            status, response = next(iter(operation["responses"].items()))
            queries = [each for each in operation.get("parameters", []) if each["in"] == "query"]
            tagged.setdefault(operation["tags"][0], []).append(
                {
                    "method": method.upper(),
                    "path": path,
                    "description": operation["description"],
                    "takes": [_row(each["name"], each["schema"], each["required"]) for each in queries]
                    + _rows(document, operation.get("requestBody", {})),
                    "status": status,
                    "gives": _rows(document, response),
                }
            )
    return tagged


def _rows(document: Schema, message: Schema) -> list[dict[str, Any]]:
    """The properties of a message's object, or of each object in its list."""
    schema: Schema = next((content["schema"] for content in message.get("content", {}).values()), {})
    if not (reference := schema.get("items", schema).get("$ref")):
        return []
    named = document["components"]["schemas"][reference.rpartition("/")[2]]
    return [_row(name, each, name in named.get("required", [])) for name, each in named["properties"].items()]


def _row(name: str, schema: Schema, required: bool) -> dict[str, Any]:
    return {"name": name, "type": _type(schema), "required": required, "description": schema.get("description", "")}


def _type(schema: Schema) -> str:
    if "anyOf" in schema:
        return " or ".join(_type(each) for each in schema["anyOf"] if each.get("type") != "null")
    if "items" in schema:
        return f"list of {_type(schema['items'])}s"
    return ", ".join(schema.get("enum", [])) or schema.get("type", "object")
