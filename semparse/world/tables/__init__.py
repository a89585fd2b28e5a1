"""Tables as worlds. Importing this loads pyarrow.

`readers` makes a `RawTable` of each table in a file. The modules here join those into a `TableModel`, and ground a
formula in it. `questions` first links a sentence's meaning to the columns.
"""

from semparse.world.tables.grounding import Grounding
from semparse.world.tables.raw import RawTable
from semparse.world.tables.world import TableModel, build_table_model

__all__ = ["Grounding", "RawTable", "TableModel", "build_table_model"]
