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

# Leung and Leung's retrieval experiments; ../docs/retrieval.md explains them. Remove the key to skip them.
retrieval:
  generated: {fvc2000_db2: 100, fvc2000_db3: 100, fvc2002_db1: 100, nist4: 1183} # fingers in each stand-in
  galleries: # the folders of your copies of FVC; the NIST-4 folder above is used too
    fvc2000_db2: {images: null}
    fvc2000_db3: {images: null}
    fvc2002_db1: {images: null}
