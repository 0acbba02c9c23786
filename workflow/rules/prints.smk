# The prints of each database, and their folds.


def generating_cost(wildcards):
    return costs.generating(PLAN.recipes[wildcards.recipe])


rule generate:
    output:
        LAYOUT.generated("{recipe}"),
    log:
        LAYOUT.log("generate/{recipe}"),
    group:
        bundled("shards", generating_cost)
    threads: 1
    resources:
        **requests(generating_cost),
    params:
        recipe=lambda wildcards: PLAN.recipes[wildcards.recipe],
    message:
        "generate {params.recipe.name}"
    script:
        "../../scripts/generate.py"


rule draw_folds:
    input:
        listings=lambda wildcards: PLAN.listings(DATABASES[wildcards.database]),
    output:
        LAYOUT.folds("{database}"),
    log:
        LAYOUT.log("draw_folds/{database}"),
    priority: 2  # a database too small for its folds fails before the long jobs
    threads: 1
    resources:
        **requests(lambda wildcards: costs.folding(DATABASES[wildcards.database])),
    params:
        database=lambda wildcards: DATABASES[wildcards.database],
        folds=PLAN.settings["folds"],
        seed=PLAN.settings["seed"],
    message:
        "draw the folds of {params.database.name}"
    script:
        "../../scripts/draw_folds.py"
