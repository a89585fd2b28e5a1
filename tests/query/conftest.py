import os
import uuid

import duckdb
import pytest

from tests.world.generate import database


@pytest.fixture
def postgres():
    """The URL of a new, empty schema on the server that `SEMPARSE_POSTGRES` names, and a connection that may write."""
    if not (url := os.environ.get("SEMPARSE_POSTGRES")):
        pytest.skip("SEMPARSE_POSTGRES is not set")
    import psycopg

    schema = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"create schema {schema}; set search_path = {schema}")
        yield f"{url}{'&' if '?' in url else '?'}options=-csearch_path%3D{schema}", connection
        connection.execute(f"drop schema {schema} cascade")


def made(kind, script, folder, request):
    """The path or the URL of a new database of some kind, in which a script has run."""
    if kind == "postgres":
        place, connection = request.getfixturevalue("postgres")
        connection.execute(script)
    elif kind == "sqlite":
        database(place := folder / "made.sqlite", script)
    else:
        with duckdb.connect(place := folder / "made.duckdb") as connection:
            connection.execute(script)
    return place
