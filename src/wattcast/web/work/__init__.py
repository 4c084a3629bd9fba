"""What the server has done in other processes: jobs, simulated files and workbooks."""
