"""Completing the OpenAPI document with the bodies' types, and examples that suit the demo."""

from typing import Any

from fastapi import FastAPI
from pydantic.json_schema import models_json_schema

from geosift.api.schemas import BODY_MODELS
from geosift.jobs.queue import LATEST

_EXAMPLES = {
    "name": "demo",
    "region": "demo",
    "id": "3000000000",
    "filter": "mine",
    "alert": "desk",
    "n": 0,
    "lat": 27.25,
    "lon": -80.4,
    "bbox": [-81, 26, -80, 28],
}
# The examples that make or delete a whole thing leave the demo alone.
_OWN_EXAMPLES: dict[str, dict[str, Any]] = {
    **{
        operation: {"name": "example"}
        for operation in (
            "build_region",
            "delete_region",
            "put_event",
            "delete_event",
            "train_image_model",
        )
    },
    **{operation: {"id": LATEST} for operation in ("show_job", "cancel_job", "job_file")},
    **{f"{verb}_incident": {"id": 1} for verb in ("show", "edit", "split")},
    "merge_incidents": {"id": 1},
}


def complete(app: FastAPI) -> None:
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        if not app.openapi_schema:
            _complete(generate())  # FastAPI keeps the document that it returns
        return app.openapi_schema or {}

    app.openapi = openapi  # type: ignore[method-assign]


def _complete(document: dict[str, Any]) -> None:
    models = sorted(BODY_MODELS, key=lambda model: model.__name__)
    _, bodies = models_json_schema(
        [(model, "validation") for model in models], ref_template="#/components/schemas/{model}"
    )
    components = document["components"]
    components["schemas"] = bodies["$defs"] | components["schemas"]
    for operations in document["paths"].values():
        for operation in operations.values():
            examples = _EXAMPLES | _OWN_EXAMPLES.get(operation["operationId"], {})
            for parameter in operation.get("parameters", ()):
                if parameter["required"] or parameter["name"] == "region":
                    parameter["example"] = examples[parameter["name"]]
