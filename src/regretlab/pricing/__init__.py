"""Private personalised pricing (Chen, Miao & Wang): markets, mechanisms, policies and engines."""
