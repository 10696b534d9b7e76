"""`python -m lexstore`."""

from lexstore.cli import run

if __name__ == "__main__":
    run()
