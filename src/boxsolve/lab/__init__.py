"""Internal: experiments. A spec becomes a plan, workers run its trials, and a store keeps them."""
