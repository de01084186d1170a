"""What the commands give back, and its wording as blocks."""
