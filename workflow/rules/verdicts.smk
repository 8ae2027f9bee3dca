rule claims:
    """The claims of all studies in one table."""
    input:
        [LAYOUT.table(study, "claims") for study in STUDIES],
    output:
        LAYOUT.claims,
    log:
        LAYOUT.log("verdicts", "claims"),
    conda:
        ENVIRONMENT
    params:
        outdir=outdir,
        studies=list(STUDIES),
    message:
        "Collecting the claims"
    shell:
        "python -m regretlab.pipeline claims {params.outdir:q} {params.studies} 2>&1 | tee {log:q}"
