"""Many series: where they are worked on, which recipe they get, and which of them need attention."""
