image: example.com/search:1.0

nodeSelector:
  pool: search

# Values are compared letter for letter, and the taint's is "search".
tolerations:
  - key: dedicated
    value: Search
    effect: NoSchedule
