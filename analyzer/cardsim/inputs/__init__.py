"""What users give us: files, TOML, values and sweeps."""
