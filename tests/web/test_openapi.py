"""schemathesis makes requests from the OpenAPI document. RELPROF_FUZZ=200 makes that many for each route."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

EXAMPLES = int(os.environ.get("RELPROF_FUZZ", "4"))


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
def test_no_request_brings_a_server_error_or_an_undocumented_answer(server, store, mode):
    schema = schemathesis.openapi.from_url(f"{server.url}/openapi.json")
    statuses = set()

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.data())
    def fuzz(cases, data):
        case = data.draw(cases)
        # Made-up names would nearly all end at a 404.
        for name, known in {"user": "ann", "item": "2"}.items():
            if name in (case.path_parameters or ()) and data.draw(st.integers(0, 3)) < 3:
                case.path_parameters[name] = known
        store.profile("ann").rate_many([("1", store.profile("ann").scale.high)])
        checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
        statuses.add(case.call_and_validate(checks=checks).status_code)

    for operation in schema.get_all_operations():
        found = operation.ok()
        can_be_wrong = found.body or len(found.query) > 1  # any text is a valid name or category
        if can_be_wrong or mode is schemathesis.GenerationMode.POSITIVE:
            fuzz(found.as_strategy(mode))
    assert (200 if mode is schemathesis.GenerationMode.POSITIVE else 422) in statuses
