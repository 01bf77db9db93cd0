apiVersion: v2
name: storefront
description: A chart whose users cannot set tolerations.
version: 0.1.0
