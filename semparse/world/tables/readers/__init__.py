"""From CSV files and SQLite databases to raw tables, whose columns have their kinds."""

from semparse.world.tables.readers.csv_files import read_csv
from semparse.world.tables.readers.databases import read_database

__all__ = ["read_csv", "read_database"]
