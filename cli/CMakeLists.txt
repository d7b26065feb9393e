# The heddle command.
