"""One module a command, one package a group of commands."""
