"""One module per `pcs` command, each with `add_arguments` and `run`; its docstring is the help."""
