"""`python -m lexstore`."""

from lexstore.interfaces.cli import run

if __name__ == "__main__":
    run()
