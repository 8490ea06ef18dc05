"""Makes sentences of a finding's values. Nothing reads them afterwards."""

from cuda_matrix.catalog import datafiles
from cuda_matrix.model.finding import Message


def word(message: Message | None, standalone: bool = False) -> str:
    """`standalone` is for a reader who has no matrix.yaml, as with `matrix check`."""
    if message is None:
        return ""
    template = datafiles.read("messages")[message.id]
    if isinstance(template, dict):
        template = template["standalone" if standalone else "cell"]
    values = {
        name: word(value, standalone) if isinstance(value, Message) else value
        for name, value in message.values.items()
    }
    return str(template.format_map(values))
