"""Do the steps of the lower bound for local privacy hold, and do our policies respect it?"""
