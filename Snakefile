# The survey's study, from images to report. `snakemake --cores N` runs it; config/README.md has the settings.


include: "workflow/rules/plan.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/prints.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/results.smk"
include: "workflow/rules/targets.smk"
include: "workflow/rules/retrieval.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/ridgenet.smk"


rule all:
    default_target: True
    input:
        rules.report.input,
