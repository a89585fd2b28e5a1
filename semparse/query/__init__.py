"""Questions about tables: link, plan, then run where the data lives.

`lattice` finds the spans of a question that may name a header or a value, and a grammar gives it meanings. `linking`
makes scored frames of those, `planning` makes relational `algebra` of a frame, and `sql` writes that for one of the
`databases`. Linking and planning see a `catalog` and a sample of values, and no more of the rows.
"""
