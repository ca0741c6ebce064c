"""No request that Schemathesis derives from the OpenAPI description ends in a fault of ours."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.support.addresses import parameters
from tests.support.furnished import paper
from tests.support.school import Client

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "3"))


@pytest.mark.filterwarnings("ignore:Use .content=")  # a form that is deliberately malformed
@pytest.mark.both_databases
def test_no_request_ends_in_a_server_error(school, furnished):
    schema, faults = schemathesis.openapi.from_dict(school.app.openapi()), {}
    client = Client(school.app, raise_server_exceptions=False)
    admin = school.admin

    def fuzz(operation):
        label = operation.label
        real = {name: st.sampled_from(values) for name, values in parameters(furnished, label).items()}
        modes = [operation.as_strategy(generation_mode=mode) for mode in GenerationMode]

        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(st.one_of(modes), st.fixed_dictionaries(real), st.integers(0, 4))
        def send(case, ids, luck):
            if luck < 4:  # mostly real ids, or nothing would get past the 404
                case.path_parameters = {name: ids[name] for name in case.path_parameters or {}}
            sent = case.as_transport_kwargs(base_url="http://testserver")
            options = {key: sent[key] for key in ("params", "json", "data", "files") if key in sent}
            for caller in (school.student, admin):
                response = client.request(case.method, sent["url"], headers=caller.headers, **options)
                if response.status_code == 500:
                    faults[label] = (sent["url"], options)

        send()

    operations = [found.ok() for found in schema.get_all_operations()]
    # Last come those that take away what the others need.
    for operation in sorted(operations, key=lambda one: ("/users/" in one.path, one.method == "delete")):
        fuzz(operation)
    assert not faults


@pytest.mark.both_databases
def test_values_that_the_database_cannot_hold_are_refused(no_encoder, school):
    teacher = school.teacher
    exam = teacher.api("POST", "/courses/py/exams", {"paper": paper()})["id"]
    for number in (2**31, 10**30, -(10**30)):
        assert teacher.get(f"/api/v1/passages/{number}").is_client_error
        teacher.api("PUT", f"/exams/{exam}/paper", {"paper": paper("new"), "revision": number}, status=409)
    for moment in ("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00"):
        teacher.api("PUT", f"/exams/{exam}/schedule", {"deadline": moment}, status=422)
