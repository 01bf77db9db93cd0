# Tolerations are a list, but this default and values.schema.json both say map.
# The chart installs as it is, and fails for the first user who sets one.
image: example.com/storefront:1.0
nodeSelector: {}
tolerations: {}
