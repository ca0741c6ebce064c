"""The sample school. Each module here with a `seed` adds its own capability's samples."""

from studyhall.demo.school import PASSWORD, SAMPLE_LOGINS, SampleSchool, demo_services, seed_once

__all__ = ["PASSWORD", "SAMPLE_LOGINS", "SampleSchool", "demo_services", "seed_once"]
