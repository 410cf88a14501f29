# Familiar names of statements, for display only, each with the wordings that earn it. The search never reads this.
"Goldbach's conjecture": ["if n is even, then n is a sum of two primes"]
"unique factorisation": ["every number is a product of primes in exactly one way"]
"Bertrand's postulate": ["at least one of the primes lies above n and at most 2 × n"]
"Legendre's conjecture": ["at least one of the primes lies between any two successive squares"]
"the distributive law": ["(a + b) × c = a × c + b × c"]
"Gauss's totient sum": ["(the sum of φ(k) over k in the divisors of n) = n"]
"Nicomachus's theorem":
  - "T(n)² = the sum of k³ for k = 1, …, n"
  - "T(n)² = the sum of the first n cubes"
  - "(the sum of k³ for k = 1, …, n) = T(n)²"
  - "(the sum of the first n cubes) = T(n)²"
"Euler's partition theorem":
  - "q(n) = the number of ways to write n as a sum of odd numbers"
  - "(the number of ways to write n as a sum of different numbers) = the number of ways to write n as a sum of odd numbers"
"the prime number theorem": ["π(n) ≈ n/ln(n)"]
