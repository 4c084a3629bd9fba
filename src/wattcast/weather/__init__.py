"""Temperature indices, contracts, pricing and hedging."""
