"""Times enfilade against its peers. Run ``python -m benchmarks --help``."""
