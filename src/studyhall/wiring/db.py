from studyhall.db import Database
from studyhall.db.engines import database_url
from studyhall.wiring import Services


def build(services: Services) -> Database:
    db = Database(database_url(services.settings))
    services.resources.callback(db.close)
    return db
