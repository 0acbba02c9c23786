# Places to stop, as in `snakemake --cores 2 features`. Each takes in those before it.


rule prints:
    input:
        PLAN.all_listings(),
        PLAN.all_folds(),


rule features:
    input:
        rules.prints.input,
        PLAN.all_features(),
        retry_marker(PLAN.all_features()),


rule predictions:
    input:
        rules.features.input,
        PLAN.all_predictions(),
        retry_marker(PLAN.all_predictions()),


rule summary:
    input:
        rules.predictions.input,
        rules.summarise.output,
