# What the explorer starts from. docs/explore-rules.md describes the language of the definitions.
engine: concepts
given:
  atoms: [x, y, z]
  concepts:
    # A bag keeps its members in order, and may hold one twice. No size and no numeral is given.
    - name: equal
      from: sets
      takes: {a: bag, b: bag}
      gives: truth
      is: >
        if empty(a) then empty(b) else if empty(b) then false
        else first(a) = first(b) and equal(rest(a), rest(b))
      worth: 900
    - name: member
      from: sets
      takes: {m: atom, a: bag}
      gives: truth
      is: if empty(a) then false else m = first(a) or member(m, rest(a))
    - name: is_set
      from: sets
      takes: {a: bag}
      gives: truth
      is: if empty(a) then true else not(member(first(a), rest(a))) and is_set(rest(a))
    - name: add_member
      from: sets
      takes: {m: atom, a: bag}
      gives: bag
      is: insert(m, a)
    - name: all_but_first
      from: sets
      takes: {a: bag}
      gives: bag
      is: rest(a)
    - name: join
      from: sets
      takes: {a: bag, b: bag}
      gives: bag
      is: if empty(a) then b else insert(first(a), join(rest(a), b))
      worth: 900
    - name: sub_bag
      from: sets
      takes: {a: bag, b: bag}
      gives: truth
      is: >
        if empty(a) then true else if empty(b) then false
        else if first(a) = first(b) then sub_bag(rest(a), rest(b)) else sub_bag(a, rest(b))
    - name: union
      from: sets
      takes: {a: bag, b: bag}
      gives: bag
      is: >
        if empty(a) then b else if empty(b) then a else if first(b) < first(a) then union(b, a)
        else insert(first(a), union(rest(a), if first(a) = first(b) then rest(b) else b))
    - name: intersection
      from: sets
      takes: {a: bag, b: bag}
      gives: bag
      is: >
        if empty(a) or empty(b) then {}
        else if first(a) = first(b) then insert(first(a), intersection(rest(a), rest(b)))
        else if first(a) < first(b) then intersection(rest(a), b) else intersection(a, rest(b))
    - name: difference
      from: sets
      takes: {a: bag, b: bag}
      gives: bag
      is: >
        if empty(b) then a else if empty(a) then none
        else if first(a) = first(b) then difference(rest(a), rest(b))
        else insert(first(a), difference(rest(a), b))

    # Arithmetic, for `--from numbers`.
    - {name: number, from: numbers, takes: {n: number}, gives: truth, is: "true", worth: 900}
    - {name: successor, from: numbers, takes: {n: number}, gives: number, is: n + 1}
    - {name: predecessor, from: numbers, takes: {n: number}, gives: number, is: n - 1}
    - {name: plus, from: numbers, takes: {a: number, b: number}, gives: number, is: a + b, worth: 900}
    - {name: minus, from: numbers, takes: {a: number, b: number}, gives: number, is: a - b}
    - {name: times, from: numbers, takes: {a: number, b: number}, gives: number, is: a * b}
    - {name: equals, from: numbers, takes: {a: number, b: number}, gives: truth, is: a = b}
    - {name: at_most, from: numbers, takes: {a: number, b: number}, gives: truth, is: a <= b}
