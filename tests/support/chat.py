"""Talking to the assistant over HTTP."""

import json

from studyhall.documents import Entry


def teach(school, name, text, course=None, **options):
    """Adds a file to the course, with its vectors."""
    course = course or school.course
    school.services.material.add_file(course, Entry(name, text.encode), **options)
    school.services.material.add_vectors(course)


class Stream:
    def __init__(self, text):
        self.events = [json.loads(line[5:]) for line in text.splitlines() if line.startswith("data:")]
        self.types = [event["type"] for event in self.events]
        self.text = "".join(event["content"] for event in self.events if event["type"] == "token")

    def __getitem__(self, kind):
        [event] = (event for event in self.events if event["type"] == kind)
        return event


def say(client, message, **more):
    response = client.post("/api/v1/unified/stream", json={"message": message, **more})
    assert response.status_code == 200, response.text
    stream = Stream(response.text)
    assert stream.types[-1] == "done"
    return stream
