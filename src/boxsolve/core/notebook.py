"""What lets an object show itself at a prompt and in a notebook."""

from importlib import import_module


class Drawn:
    """Has a repr of one line, and in a notebook a picture."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # A dataclass replaces a repr that it only inherits with one that lists every field.
        cls.__repr__ = vars(cls).get("__repr__", Drawn.__repr__)  # type: ignore[method-assign]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._gist()}>"

    def _gist(self) -> str:
        """The few facts that the repr gives."""
        raise NotImplementedError

    def _repr_svg_(self) -> str:
        # Only a notebook calls this, from above every layer, so the import ties no two together.
        return str(import_module("boxsolve.jobs.book.picture").notebook_svg(self))
