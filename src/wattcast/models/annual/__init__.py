"""Models of yearly series: temperature over a century, and the growth of fuels and emissions."""
