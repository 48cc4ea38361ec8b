rules:
  - tables: sales.*
    convert: in-place
    allowRewrite: true
    quietFor: 0s
  - tables: finance.*
    convert: in-place
    quietFor: 0s
