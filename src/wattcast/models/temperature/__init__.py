"""Daily temperature as a normal for the date plus an anomaly that fades."""
