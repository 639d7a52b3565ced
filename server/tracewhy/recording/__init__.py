"""What a run showed: the lines that it executed and the values that it held."""
