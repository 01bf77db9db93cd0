apiVersion: v2
name: search
description: A search service with a pool of its own.
version: 0.1.0
