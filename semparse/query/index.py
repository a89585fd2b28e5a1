"""All that a question's words are looked up in."""

from __future__ import annotations

from semparse.query.algebra import Node
from semparse.query.databases import Database
from semparse.query.headers import HeaderIndex
from semparse.query.values import ValueIndex


class SchemaIndex:
    def __init__(self, database: Database) -> None:
        self.database, self.catalog = database, database.catalog
        self.headers, self.values = HeaderIndex(self.catalog), ValueIndex(database)
        self.roots = {table: Node(table) for table in self.catalog.tables}
