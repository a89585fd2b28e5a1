"""From files, frames and SQLite databases to raw tables, whose columns have their kinds."""

from semparse.world.tables.readers.csv_files import read_csv, read_workbook
from semparse.world.tables.readers.databases import read_database
from semparse.world.tables.readers.frames import read_frame, read_objects, read_parquet

__all__ = ["read_csv", "read_database", "read_frame", "read_objects", "read_parquet", "read_workbook"]
