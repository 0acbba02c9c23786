# Extraction and classification. Each job serves many methods, and computes only those that are missing.

import re
import sys
from types import SimpleNamespace

from ridgeflow.study.batches import classifying_batches


def shard_listing(wildcards):
    recipe = PLAN.shards[wildcards.shard].recipe
    return [LAYOUT.generated(recipe.label)] if recipe else []


def extracting_cost(wildcards):
    return costs.extracting(PLAN, PLAN.shards[wildcards.shard])


def shard_features(shard):
    return [LAYOUT.features(shard, pairing.extractor.label) for pairing in PLAN.methods.values()]


rule retry:
    output:
        temp(touch(LAYOUT.retry("{run}"))),
    localrule: True
    message:
        "try again what crashed or is out of date"


rule extract:
    input:
        listings=shard_listing,
        retry=lambda wildcards: retry_marker(shard_features(wildcards.shard)),
    output:
        [kept(path) for path in shard_features("{shard}")],
    log:
        LAYOUT.log("extract/{shard}"),
    group:
        bundled("shards", extracting_cost)
    threads: 1
    resources:
        **requests(extracting_cost),
    params:
        shard=lambda wildcards: PLAN.shards[wildcards.shard],
        # Snakemake would record a list, and run again whenever other extractors are chosen.
        chosen=SimpleNamespace(extractors=[pairing.extractor for pairing in PLAN.methods.values()]),
    message:
        "extract features from {params.shard.name}"
    script:
        "../../scripts/extract.py"


def classify_inputs(batch):
    # `ancient`: an extraction job renews the dates of all its files, and only their keys tell a change.
    return lambda wildcards: {
        f"of {name}": [ancient(str(path)) for path in PLAN.features(DATABASES[wildcards.database], name)]
        for name in batch
    }


def classify_retry(batch):
    return lambda wildcards: retry_marker(
        path for name in batch for path in PLAN.predictions(DATABASES[wildcards.database], name).values()
    )


def classify_outputs(pairing):
    return [
        kept(LAYOUT.predictions("{database}", pairing.extractor.label, classifier.label))
        for classifier in pairing.classifiers.values()
    ]


def classifying_cost(batch):
    return lambda wildcards: costs.classifying(PLAN, DATABASES[wildcards.database], *batch)


# A cluster's nodes must find the same rules as its main process, so only local runs have batches.
IS_LOCAL = workflow.is_main_process and not workflow.resource_settings.nodes
# Snakemake tells a workflow of `--forcerun classify_jain` only after reading it.
NAMED = [name for name in PLAN.methods if f"classify_{name}" in sys.argv]
BATCHES = classifying_batches(PLAN, workflow.resource_settings.cores if IS_LOCAL else None, NAMED)

for number, (batch, labels) in enumerate(BATCHES.items()):
    rule_name = f"classify_{batch[0]}" if len(batch) == 1 else f"classify_batch.{number}"

    rule:
        name:
            rule_name
        input:
            unpack(classify_inputs(batch)),
            folds=LAYOUT.folds("{database}"),
            retry=classify_retry(batch),
        output:
            **{f"of {name}": classify_outputs(PLAN.methods[name]) for name in batch},
        log:
            LAYOUT.log(f"{rule_name}/{{database}}"),
        wildcard_constraints:
            database="|".join(map(re.escape, labels)),
        group:
            bundled("scoring", classifying_cost(batch))
        threads: 1
        resources:
            **requests(classifying_cost(batch)),
        params:
            database=lambda wildcards: DATABASES[wildcards.database].name,
            chosen=SimpleNamespace(pairings={name: PLAN.methods[name] for name in batch}),
            seed=PLAN.settings["seed"],
        message:
            f"classify {{params.database}} with {', '.join(batch)}"
        script:
            "../../scripts/classify.py"
