"""What is kept between runs. It changes the speed and never the answer."""
