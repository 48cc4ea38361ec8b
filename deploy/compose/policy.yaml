rules:
  - tables: sales.*
    convert: in-place
    quietFor: 1m
