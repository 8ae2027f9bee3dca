# config -> simulate (shards) -> aggregate (tables, claims) -> draw (notebooks, figures) -> report, article
#
#     snakemake [STUDY | headline] --cores 8 [--config scale=smoke|default|full outdir=DIR seed=N]


include: "workflow/rules/common.smk"


# The report needs the results, so the committed figures alone never satisfy this target.
# It has a command and no output, so it always runs, and a run with nothing to redo still ends with its verdicts.
rule all:
    default_target: True
    input:
        [study_outputs(study) for study in STUDIES],
        LAYOUT.report,
        [LAYOUT.article] * RUN.is_whole,
    log:
        LAYOUT.log("verdicts", "all"),
    localrule: True
    message:
        "Summing up"
    shell:
        "true"


include: "workflow/rules/studies.smk"
include: "workflow/rules/verdicts.smk"
include: "workflow/rules/headline.smk"
