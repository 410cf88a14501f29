# The explorer's heuristics. A rule's worth sets how soon its tasks run, and what its step adds to a definition's
# length. docs/explore-rules.md lists the measures and the actions.
engine: concepts
rules:
  # From bags to something simpler.
  - name: loosen-a-rare-relation
    on: bag-relation
    if: [share < 0.1]
    do: weaken
    worth: 950
    because: "{name} holds in only {percent}% of cases, so a weaker test may be more useful."
  - name: pick-representatives
    on: bag-relation
    if: [equivalence]
    do: canonise
    worth: 950
    because: "{name} sorts bags into classes, so one bag can stand for each class."
  - name: study-the-representatives
    on: bag-operation
    if: [tallies]
    do: range
    worth: 950
    because: "The values of {name} form a single chain, which deserves a study of its own."
  - name: restrict-to-the-chain
    on: class
    if: [after-range, share = 1]
    do: restrict
    worth: 950
    because: "Whatever can be done to bags can be done to {name}."

  # Operations and relations.
  - name: repeat-an-operation
    on: operation
    if: [growing, identity, not idempotent]
    do: repeat
    worth: 880
    because: "The result of {name} can be fed back to it, again and again."
  - name: repeat-until-stuck
    on: operation
    if: [share < 0.7, identity]
    do: exhaust
    worth: 760
    because: "{name} does not always have a value, so see how far it can be repeated."
  - name: undo-an-operation
    on: operation
    if: [growing, not idempotent]
    do: undo
    worth: 780
    because: "{name} never falls, so it can be undone."
  - name: ask-what-is-reachable
    on: operation
    if: [growing, not idempotent]
    do: reach
    worth: 850
    because: "Ask which numbers {name} can reach from which."
  - name: bound-an-order
    on: relation
    if: [order]
    do: bound
    worth: 850
    because: "{name} is an order, so two numbers may have a closest bound on either side."
  - name: negate-a-relation
    on: relation
    if: [order, share > 0.4]
    do: negate
    worth: 800
    because: "{name} holds about half the time, so its failure is as telling."
  - name: extreme-pairs
    on: operation
    if: [commutative, not growing, share = 1]
    do: extremes
    worth: 850
    because: "Look at the pairs for which {name} is as small as can be."

  # Collections.
  - name: look-at-the-inverse
    on: operation
    if: [growing, not idempotent]
    do: invert
    worth: 900
    because: "Ask from which numbers {name} can give a result."
  - name: collect-the-related
    on: relation
    if: [share < 0.8, commutative, not equivalence]
    do: invert
    worth: 850
    because: "Collect the numbers below each number to which {name} relates it."
  - name: leave-out-the-whole
    on: collection
    if: [after-invert]
    do: exclude-self
    worth: 800
    because: "A number among its own {name} is a trivial case, so leave it out."
  - name: count-the-image
    on: collection
    do: count
    worth: 880
    because: "{name} gives a bag for each number, and a bag has a size."
  - name: fold-the-image
    on: collection
    do: fold
    worth: 850
    because: "The members of {name} can be combined into one number."
  - name: sift-by-a-class
    on: collection
    if: [after-invert, variety < 20]
    do: sift
    worth: 850
    because: "Keep those of {name} that are of a known kind."
  - name: sift-with-a-class
    on: class
    if: [share > 0.05, share < 0.7]
    do: sift
    worth: 600
    because: "Look for {name} inside the known collections."

  # Functions.
  - name: same-arguments
    on: operation
    if: [not idempotent]
    do: coalesce
    worth: 800
    because: "See what {name} does when both its arguments are the same."
  - name: fix-second-example
    on: operation
    if: [not idempotent]
    do: fix
    with: {example: 2}
    worth: 680
    because: "Hold one argument of {name} at its smallest telling value."
  - name: fix-third-example
    on: operation
    if: [not idempotent, not selective, share = 1]
    do: fix
    with: {example: 3}
    worth: 520
    because: "Hold one argument of {name} at another small value."
  - name: fix-fourth-example
    on: operation
    if: [not idempotent, not selective, share = 1]
    do: fix
    with: {example: 4}
    worth: 420
    because: "Hold one argument of {name} at a slightly larger value."
  - name: feed-back-two
    on: operation
    if: [growing, commutative, not idempotent]
    do: recur
    worth: 650
    because: "Apply {name} to its own last two results."
  - name: run-through-the-numbers
    on: operation
    if: [associative]
    do: accumulate
    worth: 780
    because: "{name} is associative, so it can be run over all the numbers up to n."
  - name: running-total
    on: function
    if: [share = 1]
    do: accumulate
    worth: 580
    because: "Combine the values of {name} up to n."
  - name: undo-a-function
    on: function
    if: [increasing]
    do: undo
    worth: 620
    because: "{name} never repeats a value, so it has an inverse."
  - name: sum-over-a-collection
    on: function
    if: [share = 1]
    do: fold-over
    worth: 560
    because: "Combine the values of {name} over a known collection."
  - name: compose-functions
    on: function
    do: compose
    worth: 620
    because: "{name} takes and gives numbers, so it composes with others."
  - name: blend-with-the-argument
    on: function
    if: [share = 1]
    do: blend
    worth: 520
    because: "Set {name} against its own argument."
  - name: combine-functions
    on: function
    if: [share = 1, not regular]
    do: combine
    worth: 400
    because: "Join {name} and another function by an operation."

  # Classes.
  - name: take-the-range
    on: function
    if: [growing]
    do: range
    worth: 820
    because: "{name} skips some numbers, so its values form a class."
  - name: extreme-cases
    on: function
    if: [not increasing, not growing]
    do: extremes
    with: {rank: 1}
    worth: 760
    because: "Look at the numbers for which {name} is as small as can be."
  - name: next-to-extreme-cases
    on: function
    if: [not increasing, not growing]
    do: extremes
    with: {rank: 2}
    worth: 800
    because: "Look at the numbers for which {name} is very small."
  - name: nearly-extreme-cases
    on: function
    if: [not increasing, not growing]
    do: extremes
    with: {rank: 3}
    worth: 650
    because: "Look at the numbers for which {name} is only a little larger."
  - name: fourth-least-cases
    on: function
    if: [not increasing, not growing]
    do: extremes
    with: {rank: 4}
    worth: 480
    because: "Look at the numbers for which {name} takes its fourth value."
  - name: record-cases
    on: function
    if: [not rising, not regular]
    do: records
    worth: 680
    because: "{name} rises and falls, so look at where it sets a record."
  - name: compare-with-the-argument
    on: function
    if: [not increasing, share = 1]
    do: compare-with-argument
    worth: 740
    because: "Ask when {name} stands in a known relation to its argument."
  - name: compare-functions
    on: function
    if: [not increasing, not regular, share = 1]
    do: compare
    worth: 620
    because: "Ask when {name} stands in a known relation to another function."
  - name: take-the-rest
    on: class
    if: [share > 0.1, share < 0.7]
    do: negate
    worth: 720
    because: "Only {percent}% of the numbers up to {known} are {name}, so look at the others."
  - name: combine-two-members
    on: class
    if: [share < 0.55]
    do: pair
    worth: 700
    because: "See which numbers can be made from two of {name}."
  - name: values-of-a-kind
    on: function
    if: [share = 1]
    do: preimage
    worth: 600
    because: "Ask when {name} has a value of a known kind."
  - name: arguments-of-a-kind
    on: class
    if: [share < 0.55]
    do: preimage
    worth: 600
    because: "Ask when a known function has its value among {name}."
  - name: map-a-class
    on: class
    if: [share < 0.55]
    do: image
    worth: 580
    because: "See where the known functions take {name}."
  - name: members-that-stay
    on: class
    if: [share < 0.55, not regular]
    do: stay
    worth: 580
    because: "Ask which of {name} a known function keeps in the class."
  - name: classes-that-stay
    on: function
    if: [formula, increasing]
    do: stay
    worth: 560
    because: "Ask which members of a known class {name} keeps in it."
  - name: intersect-classes
    on: class
    if: [share < 0.9]
    do: intersect
    worth: 540
    because: "Look at what {name} have in common with another class."

  # Functions from classes.
  - name: count-the-members
    on: class
    if: [share < 0.7, not regular]
    do: count
    worth: 620
    because: "{name} are spread unevenly, so count them up to n."
  - name: total-the-members
    on: class
    if: [share < 0.7]
    do: accumulate
    worth: 580
    because: "Combine the first so many of {name}."
  - name: list-the-members
    on: class
    if: [share < 0.7]
    do: list
    worth: 580
    because: "Put {name} in order."
  - name: step-between-members
    on: class
    if: [share < 0.55, not regular]
    do: step
    worth: 500
    because: "Look at the steps from one of {name} to the next."
  - name: count-the-pairs
    on: class
    if: [share < 0.55]
    do: split
    worth: 600
    because: "Count the ways in which two of {name} make a number."
  - name: count-the-decompositions
    on: class
    do: decompose
    worth: 620
    because: "Count the ways in which any number of {name} make a number."
  - name: count-distinct-parts
    on: class
    do: decompose
    with: {repeats: 0}
    worth: 480
    because: "Count the ways in which different {name} make a number."

  # Conjectures.
  - name: test-the-laws
    on: operation
    do: laws
    worth: 900
    because: "{name} is an operation, so it may obey the laws of algebra."
  - name: test-the-laws-of-bags
    on: bag-operation
    if: [given]
    do: laws
    worth: 500
    because: "{name} may obey the laws of algebra."
  - name: relate-operations
    on: operation
    if: [share = 1]
    do: balance
    worth: 780
    because: "{name} may be tied to another operation."
  - name: preserve-structure
    on: function
    if: [share = 1, not regular]
    do: carry
    worth: 900
    because: "{name} may turn one operation into another."
  - name: preserve-bag-structure
    on: bag-operation
    if: [tallies]
    do: carry
    worth: 800
    because: "{name} may turn operations on bags into operations on their representatives."
  - name: look-for-inclusions
    on: class
    if: [share < 1]
    do: include
    worth: 820
    because: "{name} may lie inside a known class, or hold one."
  - name: look-for-bounds
    on: function
    if: [share = 1, not regular, not increasing]
    do: dominate
    worth: 880
    because: "{name} may be bounded by a known function."
  - name: bound-the-gaps
    on: class
    if: [share < 0.3, not regular]
    do: bracket
    worth: 500
    because: "{name} thin out, so ask how far away the next one can be."
  - name: look-between-members
    on: class
    if: [share < 0.5, not regular]
    do: interleave
    worth: 500
    because: "{name} may fall in every gap of a sparser class."
  - name: ask-for-a-polynomial
    on: function
    if: [stepwise, regular, increasing]
    do: closed-form
    worth: 800
    because: "{name} is reached step by step, yet rises smoothly, so hand its values to the law finder."
  - name: ask-for-an-exponential
    on: function
    if: [stepwise, increasing, known > 25, known < 70]
    do: closed-form
    worth: 800
    because: "{name} is reached step by step, and soon overflows, so hand its values to the law finder."
  - name: ask-for-a-growth-rate
    on: function
    if: [stepwise, rising, share = 1, not regular, known >= 100, variety > 30]
    do: growth-rate
    worth: 650
    because: "{name} rises unevenly, so ask the law finder for its trend."
  - name: seek-a-counterexample
    on: conjecture
    do: attack
    worth: 900
    because: "The conjecture is checked only to {checked}, so try to refute it."
  - name: study-the-exceptions
    on: conjecture
    if: [refuted, inclusion]
    do: exceptions
    worth: 700
    because: "A plausible conjecture has failed, so its exceptions are special."
  - name: name-the-unique-parts
    on: conjecture
    if: [unique]
    do: name-the-parts
    worth: 950
    because: "Each number seems to come apart in just one way, so its parts are worth a name."
