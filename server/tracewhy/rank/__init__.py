"""From observations and diagnoses to suspects with a line, a confidence and sentences, and to a verdict."""
