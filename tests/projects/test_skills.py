import pytest

from studyhall.projects.skills import _rules, is_telling, sightings
from studyhall.resumes.skills import named


def seen(path, text):
    found = sightings({path: text}) if is_telling(path) else {}
    return {name: "declared" if sighting.only_declared else "used" for name, sighting in found.items()}


@pytest.mark.parametrize(
    ("path", "text", "skill", "status"),
    [
        ("A.java", "import org.springframework.data.redis.core.RedisTemplate;", "Redis", "used"),
        ("A.java", "import org.springframework.boot.SpringApplication;", "Spring Boot", "used"),
        ("A.java", "package com.shop;\nimport com.shop.kafka.Later;", "Kafka", None),
        ("A.java", "  @Transactional", "Transactions", "used"),
        ("A.java", "  // @Transactional", "Transactions", None),
        ("pom.xml", "<artifactId>spring-kafka</artifactId>", "Kafka", "declared"),
        ("build.gradle", "  implementation 'org.mybatis:mybatis:3.5.0'", "MyBatis", "declared"),
        ("requirements.txt", "celery[redis]==5.3", "Celery", "declared"),
        ("requirements.txt", "flask\r\n", "Flask", "declared"),
        ("package.json", '    "react": "^18.0.0",', "React", "declared"),
        ("app.py", "from redis import Redis", "Caching", "used"),
        ("app.py", "from app.redis import nothing", "Redis", None),
        ("app.py", "URL = 'postgresql+psycopg://db/shop'", "PostgreSQL", "used"),
        ("main.tsx", "import { useState } from 'react'", "React", "used"),
        ("main.js", "import Home from 'index'", "Indexes", None),
        ("tests/test_shop.py", "import pytest", "Automated tests", "used"),
        ("Dockerfile", "FROM python", "Docker", "used"),
        ("README.md", "Built with Redis and Kafka.", "Redis", None),
        ("env/lib/site-packages/x.py", "import redis", "Redis", None),
    ],
)
def test_what_counts_as_showing_a_skill(path, text, skill, status):
    assert seen(path, text).get(skill) == status


def test_use_outranks_a_declaration_in_either_order():
    files = [("requirements.txt", "redis"), ("app.py", "\nimport redis")]
    for ordered in (files, files[::-1]):
        assert sightings(dict(ordered))["Redis"].line == 2


def test_every_rule_names_a_skill_that_resumes_know():
    rules = _rules()
    names = [*rules["files"], *rules["signs"], *rules["languages"].values(), *rules["packages"].values()]
    assert [name for name in names if len(named(name)) != 1] == []
