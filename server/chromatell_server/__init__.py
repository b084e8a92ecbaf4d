"""The Flask API, the dashboard and the `chromatell` command."""
