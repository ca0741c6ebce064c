"""A sure estimate is taken on trust only once a person has checked a random sample, and while they agree."""
