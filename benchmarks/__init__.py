"""`make bench`: tpuresolve beside its peers, and at scale, on made-up hosts."""
