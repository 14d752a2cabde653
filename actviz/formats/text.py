"""Users' names, made safe to stand in a file."""


def one_line(name: object) -> str:
    """Line breaks and control characters become spaces."""
    return "".join(c if c.isprintable() or c == "\u3000" else " " for c in str(name))
