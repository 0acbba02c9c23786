# Extraction and classification. Each job serves many methods, and computes only those that are missing.

from types import SimpleNamespace


def shard_listing(wildcards):
    recipe = PLAN.shards[wildcards.shard].recipe
    return [LAYOUT.generated(recipe.label)] if recipe else []


def database_features(extractor):
    # `ancient`: an extraction job renews the dates of all its files, and only their keys tell a change.
    return lambda wildcards: [
        ancient(str(path)) for path in PLAN.features(DATABASES[wildcards.database], extractor)
    ]


def extracting_cost(wildcards):
    return costs.extracting(PLAN, PLAN.shards[wildcards.shard])


def classifying_cost(pairing):
    return lambda wildcards: costs.classifying(PLAN, DATABASES[wildcards.database], pairing)


rule extract:
    input:
        listings=shard_listing,
    output:
        [kept(LAYOUT.features("{shard}", pairing.extractor.label)) for pairing in PLAN.methods.values()],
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


for name, pairing in PLAN.methods.items():

    rule:
        name:
            f"classify_{name}"
        input:
            folds=LAYOUT.folds("{database}"),
            features=database_features(name),
        output:
            [
                kept(LAYOUT.predictions("{database}", pairing.extractor.label, classifier.label))
                for classifier in pairing.classifiers.values()
            ],
        log:
            LAYOUT.log(f"classify_{name}/{{database}}"),
        group:
            bundled("scoring", classifying_cost(pairing))
        threads: 1
        resources:
            **requests(classifying_cost(pairing)),
        params:
            database=lambda wildcards: DATABASES[wildcards.database].name,
            pairing=pairing,
            seed=PLAN.settings["seed"],
        message:
            f"classify {{params.database}} with {name}"
        script:
            "../../scripts/classify.py"
