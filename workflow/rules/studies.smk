rule simulate:
    """One shard. Its name holds a digest of its settings, seed and sources, so it is never stale."""
    input:
        generated_inputs,
    output:
        LAYOUT.shard("{study}", "{shard}"),
    log:
        LAYOUT.log("simulate", "{study}/{shard}"),
    group:
        "shards"
    conda:
        ENVIRONMENT
    params:
        outdir=outdir,
        seed=RUN.seed,
        task=lambda wildcards, output: task(wildcards).to_json(),
    message:
        "Simulating {wildcards.study}/{wildcards.shard}"
    shell:
        "python -m regretlab.pipeline simulate {params.outdir:q} {wildcards.study} {wildcards.shard}"
        " {params.seed} {params.task:q} 2>&1 | tee {log:q}"


for study in STUDIES:

    rule:
        name:
            f"aggregate-{study}"
        input:
            shard_files(study),
        output:
            LAYOUT.table(study, "claims"),
            touch(stamp(study)),
        log:
            LAYOUT.log("aggregate", study),
        group:
            "analysis"
        conda:
            ENVIRONMENT
        params:
            outdir=outdir,
            study=study,
            scale=RUN.scale,
            seed=RUN.seed,
            settings=settings_of(study),
            rerun_when_changed=STUDIES[study].fingerprint,
        message:
            "Aggregating {params.study}"
        shell:
            "python -m regretlab.pipeline aggregate {params.outdir:q} {params.study} {params.scale}"
            " {params.seed} {params.settings:q} 2>&1 | tee {log:q}"

    rule:
        name:
            f"draw-{study}"
        input:
            LAYOUT.table(study, "claims"),
            PROJECT / "notebooks" / f"{study}.ipynb",
            drawing_sources(),
        output:
            LAYOUT.notebook(study),
            [report(str(figure), category=study) for figure in figure_files(study)],
        log:
            LAYOUT.log("draw", study),
        group:
            "analysis"
        conda:
            ENVIRONMENT
        params:
            outdir=outdir,
            study=study,
        message:
            "Drawing {params.study}"
        shell:
            "python -m regretlab.pipeline draw {params.outdir:q} {params.study} 2>&1 | tee {log:q}"

    rule:
        name:
            study
        input:
            study_outputs(study),
