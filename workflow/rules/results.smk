# The detectors' scores, and the tables of the finished study.

TRIALS = {recipe.label: (recipe, scale) for recipe, scale in PLAN.trials.values()}


def detecting_cost(wildcards):
    return costs.detecting(TRIALS[wildcards.trial][0])


rule score_detectors:
    output:
        LAYOUT.detections("{trial}"),
    log:
        LAYOUT.log("score_detectors/{trial}"),
    group:
        bundled("scoring", detecting_cost)
    threads: 1
    resources:
        **requests(detecting_cost),
    params:
        recipe=lambda wildcards: TRIALS[wildcards.trial][0],
        scale=lambda wildcards: TRIALS[wildcards.trial][1],
    message:
        "score the detectors on {params.recipe.name}"
    script:
        "../../scripts/score_detectors.py"


rule summarise:
    input:
        PLAN.working_files(),
    output:
        PLAN.stamp,
        PLAN.result_files(),
    log:
        LAYOUT.log("summarise"),
    threads: 1
    resources:
        **requests(lambda wildcards: costs.reporting(PLAN)),
    params:
        plan=PLAN,
    message:
        "write the tables"
    script:
        "../../scripts/summarise.py"
