"""`python -m lexstore`."""

from lexstore.cli import main

if __name__ == "__main__":
    main()
