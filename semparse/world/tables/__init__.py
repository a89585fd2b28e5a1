"""CSV files and SQLite databases as worlds. Importing this loads pyarrow."""

from semparse.world.tables.csv_files import read_csv
from semparse.world.tables.databases import read_database
from semparse.world.tables.fitting import Fitter
from semparse.world.tables.grounding import Grounding
from semparse.world.tables.sheets import Sheet
from semparse.world.tables.world import TableModel, build_table_model

__all__ = ["Fitter", "Grounding", "Sheet", "TableModel", "build_table_model", "read_csv", "read_database"]
