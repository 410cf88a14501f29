# The search for classes. docs/cluster.md lists the slots and the actions.
#
# The search keeps the best mixture for each number of components, with and without correlations. `beyond` counts a
# mixture's components from the best one of its kind, and `behind` is that one's lag in log evidence per row.
engine: classes
rules:
  - name: start-with-one-class
    on: rows
    do: start
    worth: 1000
    because: "{rows} rows may all be of one class"

  - name: start-correlated
    on: rows
    if: [searching, not fixed, reals > 1, reals <= 150]
    do: start
    with: {correlated: 1}
    worth: 990
    because: the {reals} reals may be correlated within a class

  - name: start-on-logarithms
    on: rows
    if: [searching, not fixed, positive > 0, reals <= 150]
    do: start
    with: {correlated: 1, logarithms: 1, components: 2}
    worth: 980
    because: "{positive} reals are never negative, and may vary by factors"

  - name: start-with-several
    on: rows
    if: [searching]
    do: start
    with: {components: 5}
    worth: 970
    because: several classes at once may show what no single cut does

  - name: finish-the-fit
    on: mixture
    if: [not settled, not searching]
    do: refine
    worth: 1000
    because: EM has not settled

  - name: finish-promising-fits
    on: mixture
    if: [not settled, searching, beyond >= -1, beyond <= 2]
    do: refine
    worth: 960
    because: EM has not settled

  - name: take-more-rows
    on: mixture
    if: [finalist]
    do: widen
    worth: 950
    because: it is among the best on {rows} rows

  - name: choose-families
    on: mixture
    if: [searching, not fixed, beyond >= -3, beyond <= 1, stage == 1]
    do: recode
    worth: 800
    because: within {components} components, some columns may follow another law, or not matter

  - name: choose-covariances
    on: mixture
    if: [searching, not fixed, reals > 0, beyond >= -3, beyond <= 2, stage == 1]
    do: reshape
    worth: 850
    because: another structure may suit the covariances better than {covariance}

  - name: weigh-tails
    on: mixture
    if: [searching, not fixed, reals > 0, beyond >= -3, beyond <= 1, stage == 1]
    do: weigh-tails
    worth: 750
    because: far rows may be heavy tails or outliers, and need no components of their own

  - name: switch-correlations
    on: mixture
    if: [searching, not fixed, reals > 1, reals <= 150, beyond >= -1, beyond <= 0, stage == 1]
    do: reshape
    with: {switch: 1}
    worth: 600
    because: the same {components} components may be better with correlations, or without

  - name: split-a-class
    on: mixture
    if: [searching, beyond >= -1, beyond <= 1, surplus <= 3, stage == 1]
    do: split
    worth: 700
    because: one of {components} components may be two

  - name: split-a-close-rival
    on: mixture
    if: [searching, beyond >= -1, beyond <= 1, surplus > 3, behind < 0.3, stage == 1]
    do: split
    worth: 690
    because: with more than {components} components, this kind may yet overtake the leader

  - name: merge-two-classes
    on: mixture
    if: [searching, components > 1, beyond >= -2, surplus <= 8, stage == 1]
    do: merge
    worth: 650
    because: two of {components} components may be one

  - name: adopt-strays
    on: mixture
    if: [searching, not patchwork, beyond == 0, behind < 0.05]
    do: adopt
    worth: 550
    because: the rows that are explained worst may be a small class

  - name: restart
    on: mixture
    if: [searching, components > 1, beyond >= -1, beyond <= 1, behind < 0.3, stage == 1]
    do: restart
    worth: 400
    because: EM may have stopped at a local optimum

  # More rows show finer structure. Each move costs more now, so only the leader is worked on.
  - name: split-on-more-rows
    on: mixture
    if: [leading, not patchwork, stage > 1, rows <= 200000]
    do: split
    with: {tries: 1}
    worth: 690
    because: "{rows} rows may show that one of {components} components is two"

  - name: merge-on-more-rows
    on: mixture
    if: [leading, components > 1, stage > 1, rows <= 50000]
    do: merge
    with: {tries: 1}
    worth: 500
    because: "{rows} rows may show that two of {components} components are one"

  - name: recheck-covariances
    on: mixture
    if: [leading, not fixed, reals > 0, stage > 1, rows <= 200000]
    do: reshape
    worth: 840
    because: "{rows} rows may pay for a freer structure than {covariance}"

  - name: recheck-families
    on: mixture
    if: [leading, not fixed, stage > 1, rows <= 200000]
    do: recode
    worth: 790
    because: "{rows} rows may show that a column matters, or follows another law"

  - name: recheck-tails
    on: mixture
    if: [leading, not fixed, reals > 0, stage > 1, rows <= 200000]
    do: weigh-tails
    worth: 740
    because: "{rows} rows say more about the tails"

  # When nothing else is left to do. The evidence grows as well when components only patch a shape.
  - name: look-for-valleys
    on: mixture
    if: [contender]
    do: seek-valleys
    with: {depth: 0.3}
    worth: 300
    because: if the rows thin out between all {components} components, each is a class

  - name: doubt-the-classes
    on: mixture
    if: [chosen, components > 1, not fixed]
    do: seek-continuum
    with: {depth: 0.5, chance: 8}
    worth: 300
    because: "{components} components may only slice a continuum, or one between each two valleys"

  - name: look-for-two-sizes
    on: mixture
    if: [chosen, components == 1, correlated, reals > 1, not fixed, stage == 1]
    do: seek-sizes
    with: {gain: 4, lead: 1}
    worth: 300
    because: the correlations among {reals} reals may come from two classes that differ in size
