"""Asking the model outside a search, where there is no budget to keep and nothing to resume."""

from collections.abc import Sequence

from wordflip.core import Example, Reply, Result, Victim
from wordflip.engine.dispatch.dispatcher import Request
from wordflip.engine.dispatch.ledger import Ledger
from wordflip.engine.dispatch.remote import dispatching


def ask_about(victim: Victim, rows: Sequence[tuple[Result, Sequence[str]]]) -> list[list[Reply]]:
    """The replies for some texts of each row, batched and with failures isolated as in an attack."""
    requests = [
        Request(Example(row.row, row.text, context=row.context), {str(at): text for at, text in enumerate(texts)})
        for row, texts in rows
    ]
    with dispatching(victim, Ledger()) as dispatcher:
        return dispatcher.answer(requests)
