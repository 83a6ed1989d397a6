# Sources of non-determinism that workflowcheck does not know by itself.
decls:
  math/rand/v2.globalRand: true
  github.com/google/uuid.rander: true
