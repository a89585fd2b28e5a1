"""A PostgreSQL server, by URL. Its tables are those on the search path. No message or name has the password."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from semparse.errors import SemparseError, require_extra
from semparse.query.databases.base import Database
from semparse.query.databases.declaration import TableDeclaration
from semparse.world.tables.raw import ForeignKey

_PATIENCE = 10  # seconds to wait for the server
_COLUMNS = """select c.relname, a.attname, format_type(a.atttypid, null) from pg_class c
    join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
    join pg_namespace n on n.oid = c.relnamespace and n.nspname = any(current_schemas(false))
    where c.relkind in ('r', 'p', 'v', 'm', 'f') and not c.relispartition and pg_table_is_visible(c.oid)
    and has_column_privilege(c.oid, a.attnum, 'select') order by c.relname, a.attnum"""
_NAMES = """array(select a.attname::text from unnest(k.{1}) with ordinality u(number, place)
    join pg_attribute a on a.attrelid = k.{0} and a.attnum = u.number order by u.place)"""
_KEYS = f"""select c.relname, {_NAMES.format("conrelid", "conkey")}, o.relname, {_NAMES.format("confrelid", "confkey")}
    from pg_constraint k join pg_class c on c.oid = k.conrelid left join pg_class o on o.oid = k.confrelid
    where k.contype in ('p', 'f') and pg_table_is_visible(c.oid) and (o.oid is null or pg_table_is_visible(o.oid))"""


class PostgresDatabase(Database):
    dialect = "postgres"

    def __init__(self, url: str) -> None:
        scheme, _, rest = url.partition("://")
        if scheme not in ("postgres", "postgresql"):
            raise SemparseError(f"cannot open a URL that begins {scheme}://: a database's begins postgresql://")
        require_extra("PostgreSQL", "postgres", "psycopg")
        from psycopg.conninfo import conninfo_to_dict

        # With these marks in a password, libpq takes part of it for the host, which its messages would then show.
        unescaped = "@" in rest and (rest.count("@") > 1 or "/" in rest.partition("@")[0])
        try:
            self._settings: dict[str, Any] = {} if unescaped else conninfo_to_dict(url)
        except (self.failure, UnicodeError):
            unescaped = True
        if unescaped:
            raise SemparseError("the database's URL is malformed: in a password, write @ as %40, / as %2F and % as %25")
        self.name = str(self._settings.get("dbname", "postgres"))

    @property
    def failure(self) -> type[Exception]:
        import psycopg

        return psycopg.Error

    def connect(self) -> Any:
        import psycopg

        settings: dict[str, Any] = {"connect_timeout": _PATIENCE} | self._settings
        connection = psycopg.connect(**settings, autocommit=True, cursor_factory=psycopg.RawCursor)
        connection.execute("set default_transaction_read_only = on")
        return connection

    def cause(self, error: Exception) -> str:
        password = self._settings.get("password")
        return super().cause(error).replace(password, "…") if password else super().cause(error)

    def describe(self) -> list[TableDeclaration]:
        types: dict[str, dict[str, str]] = defaultdict(dict)
        for name, header, declared in self.fetch(_COLUMNS):
            types[name][header] = declared
        keys, foreign_keys = {}, defaultdict(list)
        for name, columns, other, targets in self.fetch(_KEYS):
            if other:
                foreign_keys[name].append(ForeignKey(columns, other, targets))
            else:
                keys[name] = columns
        return [TableDeclaration(name, types[name], keys.get(name, ()), foreign_keys[name]) for name in types]
