"""Find code by what it does, see how it connects and check claims about it."""

__version__ = "0.1.0"
