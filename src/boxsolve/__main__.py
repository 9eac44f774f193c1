"""`python -m boxsolve` is the `boxsolve` command."""

from boxsolve.cli.app import main

if __name__ == "__main__":
    main()
