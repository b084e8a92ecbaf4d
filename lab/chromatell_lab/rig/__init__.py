"""The running product and its surroundings, for benchmarks and tests."""
