from lexstore import Store

from ..output import Table


def roles(store: Store) -> Table:
    """List the roles that have access."""
    return Table(["role", "access"], store.sql("SELECT role, access FROM lex.roles ORDER BY 1"))
