rules:
  - tables: sales.*
    convert: in-place
    allowRewrite: true
    quietFor: 0s
  - tables: finance.*
    convert: in-place
    quietFor: 0s
  - tables: web.clicks
    convert: in-place
    quietFor: 0s
    refine: {column: ts, to: hour, whenPartitionsExceed: 100KiB, minPartitionSize: 1KiB}
    rewriteOldData: true
