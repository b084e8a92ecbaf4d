"""`chromatell bench`. Each suite is a module here, whose `measure()` yields its rows."""
