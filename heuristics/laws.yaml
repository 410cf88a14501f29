engine: laws
rules: []
