"""Users' names, made safe to stand in a file."""


def one_line(name: object) -> str:
    """Line breaks and control characters become spaces."""
    return "".join(c if c.isprintable() or c == "\u3000" else " " for c in str(name))


def encodable(name: str) -> str:
    """A file's name may hold lone surrogates, which UTF-8 cannot. They become "?"."""
    return name.encode(errors="replace").decode()
