"""What is kept between runs: model files, and the log of issued forecasts."""
