"""From a located failure to a frozen `Case`: what went wrong, with which value, and where that came from. No scores."""
