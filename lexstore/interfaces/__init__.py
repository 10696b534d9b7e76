"""The command line and the explorer, both derived from the library's typed functions."""
