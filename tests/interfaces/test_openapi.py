import json
import re

import jsonschema
import pytest

from benchmarks.harness import wait_until
from geosift import Workspace
from geosift.demo.storm import TERMS
from tests.deployments import InProcess
from tests.samples import HISTORY, STORM

# They take a picture, or need one, a geocoder or an alert's target.
WITHOUT_EXAMPLE = {
    "score_images",
    "upload_images",
    "train_image_model",
    "show_image",
    "address",
    "test_alert",
}
WITHOUT_EXAMPLE |= {"split_incident"}  # it needs the id of one of an incident's reports


@pytest.fixture(scope="module")
def document(client):
    return client.get("/openapi.json").json()


def operations(document):
    return {
        operation["operationId"]: operation | {"method": method, "path": path}
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }


def test_a_generator_finds_short_ids_and_a_type_for_everything(document):
    assert len(operations(document)) == sum(map(len, document["paths"].values()))
    for name, operation in operations(document).items():
        assert re.fullmatch(r"[a-z_]{3,20}", name)
        status, reply = min(operation["responses"].items())
        bodies = [
            *reply.get("content", {}).values(),
            *operation.get("requestBody", {}).get("content", {}).values(),
        ]
        assert status == "204" or (bodies and all(body["schema"] for body in bodies)), name
    references = set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(document)))
    assert references <= document["components"]["schemas"].keys()


def test_every_example_works_on_the_demo(document, tmp_path):
    """On the first of the demo's tweets, which are quicker to rebuild from."""
    space = Workspace(tmp_path)
    space.build_region("demo", HISTORY[:600])
    event = space.create_event("demo", terms=TERMS, text_model="word2vec")
    calls = [{"text": f"We are trapped at {number} Oak St, send a boat"} for number in (10, 20)]
    event.add(calls)
    event.add([*STORM[:100], {"text": "a", "user": "local_7"}])
    left = {
        name: each for name, each in operations(document).items() if name not in WITHOUT_EXAMPLE
    }

    def run(name):
        operation = left.pop(name)
        given = {"path": {}, "query": {}}
        for parameter in operation.get("parameters", ()):
            if "example" in parameter:
                given[parameter["in"]][parameter["name"]] = parameter["example"]
        request = {"params": given["query"]}
        for kind, body in list(operation.get("requestBody", {}).get("content", {}).items())[:1]:
            content = (
                body["example"] if type(body["example"]) is str else json.dumps(body["example"])
            )
            request |= {"content": content, "headers": {"content-type": kind}}
        reply = client.request(
            operation["method"], operation["path"].format(**given["path"]), **request
        )
        assert reply.is_success, (name, reply.text)
        described = operation["responses"][str(reply.status_code)].get("content", {})
        if schema := described.get("application/json", {}).get("schema"):
            jsonschema.validate(reply.json(), document | schema)

    def finish(*names):
        for name in names:
            run(name)
        wait_until(lambda: all(job["finished_at"] for job in client.get("/v1/jobs").json()["jobs"]))
        assert {job["error"] for job in client.get("/v1/jobs").json()["jobs"]} == {None}

    with InProcess(tmp_path).serving() as client:
        finish("build_region", "forget_in_region", "forget_in_event", "evaluate")
        order = ["job_file", "put_event", "save_filter", "merge_incidents"]
        order += sorted(
            left.keys() - set(order),
            key=lambda name: (
                left[name]["method"] == "delete",
                "202" in left[name]["responses"],
                name,
            ),
        )
        for name in order:
            run(name)
