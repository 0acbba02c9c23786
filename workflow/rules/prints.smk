# The prints of each database, and their folds.


rule generate:
    output:
        LAYOUT.generated("{recipe}"),
    log:
        LAYOUT.log("generate/{recipe}"),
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
    params:
        database=lambda wildcards: DATABASES[wildcards.database],
        folds=PLAN.settings["folds"],
        seed=PLAN.settings["seed"],
    message:
        "draw the folds of {params.database.name}"
    script:
        "../../scripts/draw_folds.py"
