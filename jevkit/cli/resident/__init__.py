"""Hide start-up: a resident process has the imports done, and forks once for each command.

It holds nothing but code. A command gets its caller's streams, folder and environment, and its state dies with it.
"""
