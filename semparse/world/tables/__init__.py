"""Tables as worlds. Importing this loads pyarrow.

`readers` makes a `Sheet` of each table in a file. The modules here join sheets into a `TableModel`, and ground a
formula in it. `questions` first fits a sentence's meaning to the columns.
"""

from semparse.world.tables.grounding import Grounding
from semparse.world.tables.sheets import Sheet
from semparse.world.tables.world import TableModel, build_table_model

__all__ = ["Grounding", "Sheet", "TableModel", "build_table_model"]
