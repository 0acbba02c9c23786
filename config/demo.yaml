# What bin/demo runs: one extractor of each kind, on generated prints.
output: results/demo

databases:
  synthetic_default: {preset: default, fingers: 1000}

extractors: [candela, karu, jain, liu10]
classifiers: [c45, svm_poly, 5nn_euclidean]
ensemble: {C: candela/svm_poly, J: jain/svm_poly, L: liu10/c45}
shard_size: 500
detector_prints: 0
