"""The jobs for load: inspect, forecast, backtest and the demo."""
