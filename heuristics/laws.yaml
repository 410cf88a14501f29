# How the law finder spends its effort. docs/heuristics.md lists every word that a rule may use.
#
# A task's priority is its rule's worth times its frame's worth. So a rule of low worth is tried on the best formulas
# only, or when little else is left.
engine: laws
rules:
  # BACON's rules (Langley 1981): follow trends until a term is constant or linear.

  - name: survey
    on: table
    do: survey
    worth: 1000
    because: Start from the columns as they were measured

  - name: constant
    on: term
    if: [columns > 1, variation < 0.25]
    do: state-constant
    worth: 1000
    because: "{name} hardly varies, so call it a constant"

  - name: linear
    on: term
    if: [straightness > 0.995, variation >= 0.25]
    do: fit-line
    worth: 980
    because: "{name} against {line} is nearly a straight line, so find its slope and intercept"

  - name: ratio
    on: term
    if: [rises > 0.3, steps < 6, variation > 0.05]
    do: divide
    worth: 990
    because: "{name} rises with {partner}, so try their ratio"

  - name: product
    on: term
    if: [falls > 0.3, steps < 6, variation > 0.05]
    do: multiply
    worth: 990
    because: "{name} falls as {partner} rises, so try their product"

  - name: common-divisor
    on: term
    if: [steps = 0]
    do: find-divisor
    worth: 970
    because: The values of {name} may all be multiples of one unit, so look for a common divisor

  # First formulas, each by one piece of linear algebra.

  - name: aim
    on: table
    if: [trends-exhausted]
    do: aim
    worth: 1000
    because: Ratios and products of pairs have gone as far as they can, so take the columns all at once

  - name: own-form
    on: aim
    if: [is-plain, forms > 0]
    do: fit-forms
    worth: 1000
    because: You gave a form for {name}, so fit its constants

  - name: power-law
    on: aim
    do: fit-powers
    with: {width: 8, depth: 12, keep: 6}
    worth: 950
    because: A product of powers is a plane in logarithms, so fit one to {name}

  - name: intrinsic-property
    on: aim
    if: [groups > 0]
    do: fit-powers
    with: {width: 8, depth: 12, keep: 6, by-group: 1}
    worth: 950
    because: Each group may have a property of its own, so fit a product of powers to {name} with a constant for each

  - name: power-law-for-even-errors
    on: aim
    if: [is-plain]
    do: fit-powers
    with: {width: 8, depth: 12, keep: 3, relative: 0}
    worth: 700
    because: The small values of {name} may be mostly noise, so fit a product of powers that leans on the large ones

  - name: units
    on: aim
    if: [is-plain, has-units]
    do: use-units
    worth: 750
    because: A law must balance its units, so list the products that have those of {name}, and those that have none

  - name: factors
    on: aim
    if: [inputs > 0]
    do: fit-factors
    with: {depth: 3, width: 3, by-group: 1}
    worth: 680
    because: "{name} may be a product of powers and a few small factors, so rank those in logarithms"

  - name: sum
    on: aim
    if: [inputs > 0]
    do: fit-sum
    with: {depth: 6, width: 2, relative: 0}
    worth: 660
    because: "{name} may be a sum of a few products, so pick them one at a time"

  - name: sum-across-magnitudes
    on: aim
    if: [inputs > 0]
    do: fit-sum
    with: {depth: 7, width: 4, products: 1500}
    worth: 250
    because: Small terms of {name} may hide behind large ones, so pick terms by relative error, from a longer list

  - name: ratio-of-sums
    on: aim
    if: [inputs > 0]
    do: fit-ratio
    with: {depth: 5, width: 3}
    worth: 400
    because: "{name} may be one sum over another, which is linear once the denominator is multiplied out"

  - name: bump
    on: aim
    if: [is-plain, inputs > 0, inputs < 4, rows >= 10]
    do: fit-bump
    worth: 560
    because: "{name} may peak, step or level off somewhere, so fit a curve there"

  - name: slopes
    on: aim
    if: [is-plain, inputs > 1, rows >= 40]
    do: study-slopes
    worth: 380
    because: The slopes of a smooth fit to {name} show which columns matter, and which enter together

  - name: slopes-in-a-wide-table
    on: aim
    if: [is-plain, inputs > 10, rows >= 40]
    do: study-slopes
    worth: 800
    because: There are too many columns to combine them all, so find those that {name} depends on

  - name: small-formulas
    on: aim
    if: [is-plain, inputs > 0]
    do: enumerate
    worth: 200
    because: Nothing simple has settled {name}, so try each curve of each small product

  # Other views of the target.

  - name: reciprocal
    on: aim
    if: [is-plain, one-signed > 0.95]
    do: take-power
    with: {exponent: -1}
    worth: 600
    because: "{name} keeps its sign, so its reciprocal may be simpler"

  - name: square
    on: aim
    if: [is-plain, one-signed > 0.95]
    do: take-power
    with: {exponent: 2}
    worth: 600
    because: "{name} keeps its sign, so it may be a square root"

  - name: logarithm
    on: aim
    if: [is-plain, one-signed > 0.9]
    do: take-logarithm
    worth: 600
    because: "{name} keeps its sign, so it may be an exponential"

  - name: shortfall
    on: aim
    if: [is-plain, positive > 0.9, largest < 1.001, largest > 0.3]
    do: take-shortfall
    worth: 450
    because: "{name} stays under 1, so what it lacks of 1 may be an exponential"

  - name: odds
    on: aim
    if: [is-plain, positive > 0.9, largest < 1.001, largest > 0.3]
    do: take-odds
    worth: 400
    because: "{name} stays between 0 and 1, so its odds may be an exponential"

  - name: exponential
    on: aim
    if: [is-plain, largest < 30, largest > 0.3]
    do: take-exponential
    worth: 150
    because: "{name} is of modest size, so it may be a logarithm"

  - name: sine
    on: aim
    if: [is-plain, largest < 1.6, largest > 0.1]
    do: take-sine
    worth: 640
    because: "{name} stays within a right angle, so its sine may be simpler"

  - name: cosine
    on: aim
    if: [is-plain, positive > 0.95, largest < 3.2, largest > 0.5]
    do: take-cosine
    worth: 450
    because: "{name} stays between 0 and π, so its cosine may be simpler"

  - name: tangent
    on: aim
    if: [is-plain, largest < 1.6, largest > 0.3]
    do: take-tangent
    worth: 300
    because: "{name} stays within a right angle, so its tangent may be simpler"

  # Better formulas from good ones.

  - name: rewrite
    on: formula
    if: [terms > 1]
    do: rewrite
    with: {keep: 4}
    worth: 700
    because: The same law may be shorter when written another way

  - name: group-constant
    on: formula
    if: [groups > 0, not exact]
    do: vary-by-group
    worth: 850
    because: One of its constants may differ from group to group

  - name: turn-around
    on: formula
    if: [leads, not has-target, not exact, terms > 1, size < 90, scatter < 0.2]
    do: turn-around
    worth: 900
    because: The errors may lie in another column than {target}, so solve for each of the others

  - name: outliers
    on: formula
    if: [leads, not exact, rows >= 8]
    do: set-rows-aside
    worth: 600
    because: A few stray rows may be pulling the fit, so try it without the worst

  - name: new-factor
    on: formula
    if: [not exact]
    do: add-factor
    worth: 780
    because: What is left of {target} may be a missing factor, so screen for one

  - name: new-term
    on: formula
    if: [not exact]
    do: add-term
    worth: 760
    because: What is left of {target} may be a missing term, so screen for one

  - name: relax
    on: formula
    do: relax
    with: {keep: 2}
    worth: 620
    because: An exponent may have been fixed too soon, so fit them all again

  - name: drop
    on: formula
    if: [terms > 1]
    do: drop
    worth: 640
    because: One part may only be patching another, so try without each

  - name: reshape
    on: formula
    if: [parts > 0]
    do: reshape
    worth: 580
    because: The argument may be right and the curve wrong, so try other curves of it

  - name: wrap
    on: formula
    if: [not exact]
    do: wrap
    with: {keep: 2}
    worth: 400
    because: A term may be the straight start of a curve, so bend each in turn

  - name: wave
    on: formula
    if: [not exact, rows >= 16, scatter > 0.05]
    do: add-wave
    with: {leads: 4, keep: 2}
    worth: 260
    because: What is left of {target} may oscillate, so scan the frequencies

  - name: recombine
    on: formula
    if: [not exact]
    do: recombine
    with: {leads: 5, keep: 2}
    worth: 200
    because: Other good formulas may hold the missing part, so try theirs

  - name: rare-factor
    on: formula
    if: [not exact]
    do: add-factor
    with: {products: 1500, leads: 20, keep: 6, all-columns: 1}
    worth: 170
    because: No common factor settles {target}, so screen a longer list

  - name: rare-term
    on: formula
    if: [not exact]
    do: add-term
    with: {products: 1500, leads: 20, keep: 6, all-columns: 1}
    worth: 160
    because: No common term settles {target}, so screen a longer list
