"""Series that add up: completing and checking them before the work, and reconciling the finished forecasts."""
