"""`python -m wattcast`."""

from wattcast.cli import main

if __name__ == "__main__":
    main()
