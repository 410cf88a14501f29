# The explorer with the rows of a table as its domain. docs/discover-conjectures.md lists every word that a rule may use.
engine: rows
rules:
  # New concepts from the columns and the labels.

  - name: sums
    on: quantity
    if: [given]
    do: add
    worth: 600
    because: A whole may be bounded by its parts, so add each other column to {name}

  - name: products
    on: quantity
    if: [given]
    do: multiply
    worth: 600
    because: An amount may be bounded by a rate times an extent, so multiply {name} by each other column

  - name: both-labels
    on: set
    if: [given, rows >= 20]
    do: intersect
    with: {least: 20}
    worth: 400
    because: Two labels together may say more than either, so narrow {name} by each other label

  # Claims, which are looked for on a sample.

  - name: tight-bounds
    on: quantity
    do: dominate
    with: {tight: 0.04}
    worth: 800
    because: Some column may press against {name} and never pass it, so compare each with it

  - name: shared-labels
    on: set
    if: [rows >= 5]
    do: include
    worth: 800
    because: All of {name} may share another label, so try each

  - name: shared-limits
    on: set
    if: [rows >= 5]
    do: limit
    worth: 700
    because: All of {name} may keep a limit that the others pass, so try each column

  - name: seek-a-counterexample
    on: claim
    if: [not checked]
    do: attack
    worth: 1000
    because: The claim holds on the sample, so look for a row of the whole table that breaks it
