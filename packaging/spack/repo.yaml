repo:
  namespace: penna
