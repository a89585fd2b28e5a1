"""Where the data lives. Each kind of `Database` describes its tables and runs SQL, and opens read-only."""

from __future__ import annotations

from pathlib import Path

from semparse.files import files_in
from semparse.query.databases.base import Database
from semparse.world.reader import DUCKDB, PARQUET

__all__ = ["Database", "open_database"]


def open_database(place: Path | str) -> Database:
    """By its URL, or by the path of a SQLite, DuckDB or Parquet file, or of a folder of Parquet files."""
    database: Database
    if isinstance(place, str):
        from semparse.query.databases.postgres import PostgresDatabase

        database = PostgresDatabase(place)
    elif place.is_dir() or place.suffix.lower() in (PARQUET, *DUCKDB):
        from semparse.query.databases.duck import DuckDatabase, ParquetDatabase

        files = files_in(place, [PARQUET]) if place.is_dir() else [place]
        database = ParquetDatabase(place, files) if files[0].suffix.lower() == PARQUET else DuckDatabase(place)
    else:
        from semparse.query.databases.sqlite import SqliteDatabase

        database = SqliteDatabase(place)
    _ = database.connection  # a bad file or URL is the world's fault, and not each question's
    return database
