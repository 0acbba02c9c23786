# The survey's study. README.md in this folder explains every setting.
output: results/study

databases:
  synthetic_hqnopert: {preset: hqnopert, fingers: 10000}
  synthetic_default: {preset: default, fingers: 10000}
  synthetic_vqandpert: {preset: vqandpert, fingers: 10000}
  nist4:
    nist4: null # the folder of your copy of NIST-4; it adds nist4_f and nist4_s
    f_to_s: false # true adds nist4_f_to_s: train on F and test on S, which share their fingers

extractors: all
classifiers: all
folds: 5
seed: 0
shard_size: 2000
