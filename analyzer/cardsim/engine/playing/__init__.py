"""Playing the trials of one scenario: in bulk, one at a time, or every deal there is."""
