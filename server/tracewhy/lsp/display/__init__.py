"""An explanation in the forms that an editor shows."""
