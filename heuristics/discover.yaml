# How the engines take turns on one table. docs/discover.md lists every word that a rule may use.
#
# `share` is a task's slice of the one budget. Under a time limit, a task with `stretch` may use most of what is left.
engine: discover
rules:
  # A first look: one law for all the rows, and ways to divide them.

  - name: laws-of-all-rows
    on: table
    do: find-laws
    with: {share: 0.015}
    worth: 1000
    because: One law may hold for all the rows, so ask the law finder

  - name: sheets-of-powers
    on: outcome
    do: find-sheets
    with: {logs: 1}
    worth: 900
    because: Groups that follow power laws lie on flat sheets in logarithms, so look for sheets of {name}

  - name: straight-sheets
    on: outcome
    do: find-sheets
    worth: 850
    because: Groups may lie on different straight lines, so look for sheets of {name}

  - name: curved-sheets-in-logarithms
    on: outcome
    do: find-sheets
    with: {logs: 1, curved: 1}
    worth: 800
    because: Groups may lie on different curves, so look for bent sheets of the logarithm of {name}

  - name: curved-sheets
    on: outcome
    do: find-sheets
    with: {curved: 1}
    worth: 750
    because: Groups may lie on different curves, so look for bent sheets of {name}

  - name: ranges-of-powers
    on: outcome
    do: find-ranges
    with: {logs: 1}
    worth: 900
    because: One power law may give way to another, so look for a break in {name}

  - name: straight-ranges
    on: outcome
    do: find-ranges
    worth: 850
    because: One straight line may give way to another, so look for a break in {name}

  - name: curved-ranges-in-logarithms
    on: outcome
    do: find-ranges
    with: {logs: 1, curved: 1}
    worth: 800
    because: One curve may give way to another, so look for a break in the logarithm of {name}

  - name: curved-ranges
    on: outcome
    do: find-ranges
    with: {curved: 1}
    worth: 750
    because: One curve may give way to another, so look for a break in {name}

  - name: ranges-with-relative-errors
    on: outcome
    do: find-ranges
    with: {relative: 1}
    worth: 800
    because: Errors may grow with {name} while its laws are straight, so look for a break with each row weighed to suit

  - name: curved-ranges-with-relative-errors
    on: outcome
    do: find-ranges
    with: {relative: 1, curved: 1}
    worth: 750
    because: Errors may grow with {name} while its laws are curves, so look for a break with each row weighed to suit

  # The best divisions go to the law finder, and its laws move the rows.

  - name: constant-for-each-class
    on: grouping
    if: [rank <= 3, not ranges]
    do: find-shared-law
    with: {share: 0.08}
    worth: 900
    because: The {groups} groups may share a form and differ in a constant, so hand them to the law finder as labels

  - name: law-for-each-class
    on: grouping
    if: [rank <= 2, not ranges, groups <= 6]
    do: find-separate-laws
    with: {share: 0.08}
    worth: 600
    because: The {groups} groups may follow different laws, so hand each to the law finder alone

  - name: law-for-each-range
    on: grouping
    if: [rank <= 4, ranges]
    do: find-separate-laws
    with: {share: 0.08}
    worth: 900
    because: Each of the {groups} ranges may have a law for {name}, so hand each to the law finder alone

  - name: one-form-after-all
    on: account
    if: [own-laws, not ranges, round = 0]
    do: find-shared-law
    with: {share: 0.08}
    worth: 900
    because: The classes' own laws may be one form with different constants, so look for it in the column that they give

  - name: refit
    on: account
    if: [moved > 0, round < 3]
    do: refit
    with: {share: 0.08}
    worth: 1000
    because: EM over the laws' residuals has placed {moved} more of the rows, so find the laws again

  # Before the rows are divided, or said to have no law, the law finder gets a longer look.

  - name: one-law-after-all
    on: table
    if: [weighed, doubtful, not plain]
    do: find-laws
    with: {share: 0.1}
    worth: 900
    because: The pieces may be patches on one curve, so look longer for a single law

  - name: one-law-behind-plain-pieces
    on: table
    if: [weighed, doubtful, plain]
    do: find-laws
    with: {share: 0.03}
    worth: 900
    because: Lines and powers seldom patch a smooth curve, but they may, so look once more for a single law

  - name: longer-look
    on: table
    if: [weighed, cut-short, not has-classes]
    do: find-laws
    with: {share: 0.3, stretch: 1}
    worth: 900
    because: No division of the rows has laws, so look longer for laws of them all

  - name: short-laws-instead
    on: table
    if: [checked, padded, not has-classes]
    do: find-short-laws
    with: {share: 0.04}
    worth: 1000
    because: A formula only steps from one clump to the next, so ask the law finder for short laws only

  # Classes that no law sets apart. A handful of rows falls into clumps by chance.

  - name: clumps
    on: table
    if: [checked, not has-classes, loose-columns > 0, rows >= 25]
    do: cluster
    with: {share: 0.5, stretch: 1}
    worth: 900
    because: No law divides the rows, so ask the clusterer for clumps in the columns themselves

  - name: laws-within-clumps
    on: clustering
    if: [classes > 1]
    do: find-laws
    with: {share: 0.05}
    worth: 900
    because: A constant may differ between the {classes} classes, so hand them to the law finder as labels

  # Classes that are too rare for the sample of a long table.

  - name: class-among-the-strays
    on: strays
    if: [rows >= 12, adopted < 3]
    do: adopt
    with: {share: 0.04}
    worth: 900
    because: The laws leave {rows} rows over, so look among those for a class that is too rare for the sample

  # The result in words.

  - name: classes-in-words
    on: verdict
    if: [classes > 1, not ranges]
    do: grow-tree
    worth: 900
    because: A short rule may tell the {classes} classes apart, so grow a tree on the columns and the laws' terms

  - name: trends
    on: verdict
    do: find-trends
    with: {least: 0.3}
    worth: 800
    because: Columns that obey no law may still rise or fall together, so compare their ranks
