"""What a bundle's executable runs."""

import sys

if __name__ == "__main__":
    from actviz import worker
    from actviz.cli import main

    if sys.argv[1:] == worker.ARGUMENTS:
        worker.serve()
        raise SystemExit

    raise SystemExit(main())
