rule simulate:
    """One job's shards. They are not outputs, so a job that fails or gains a task keeps those that are done."""
    output:
        touch(LAYOUT.job("{study}", "{job}")),
    log:
        LAYOUT.log("simulate", "{study}/{job}"),
    priority: 1  # the long jobs first, so that the short ones fill the cores at the end
    params:
        outdir=outdir,
        study=source_of,
        seed=RUN.seed,
        tasks=tasks_of,
    message:
        "Simulating {wildcards.study}/{wildcards.job}"
    shell:
        "python -m regretlab.pipeline simulate -- {params.outdir:q} {params.study:q} {params.seed}"
        " {params.tasks:q} 2>&1 | tee {log:q}"


onstart:
    for job in workflow.dag.needrun_jobs():
        if job.rule.name == "simulate" and workflow.dag.reason(job).forced:  # as by --forceall
            for shard in STUDIES[job.wildcards.study].jobs[job.wildcards.job]:
                LAYOUT.shard(job.wildcards.study, shard).unlink(missing_ok=True)


for study in STUDIES:

    rule:
        name:
            f"aggregate-{study}"
        input:
            [LAYOUT.job(study, job) for job in STUDIES[study].jobs],
        output:
            LAYOUT.table(study, "claims"),
            touch(receipts.of_tables(RUN, study)),
        log:
            LAYOUT.log("aggregate", study),
        group:
            "analysis"
        params:
            outdir=outdir,
            study=verbatim(STUDIES[study].folder.source),
            scale=RUN.scale,
            seed=RUN.seed,
            settings=verbatim(STUDIES[study].settings_json),
            fingerprint=STUDIES[study].fingerprint,
        message:
            "Aggregating {params.study}"
        shell:
            "python -m regretlab.pipeline aggregate -- {params.outdir:q} {params.study:q} {params.scale}"
            " {params.seed} {params.settings:q} {params.fingerprint} 2>&1 | tee {log:q}"

    rule:
        name:
            f"draw-{study}"
        input:
            receipts.of_tables(RUN, study),
        output:
            DRAWN[study],
            LAYOUT.notebook(study),
            [report(str(figure), category=study) for figure in receipts.figures(RUN, study)],
        log:
            LAYOUT.log("draw", study),
        group:
            "analysis"
        params:
            outdir=outdir,
            study=verbatim(STUDIES[study].folder.source),
            fingerprint=STUDIES[study].folder.drawing_digest,
            rerun_when_changed=DRAWN[study].name,
        message:
            "Drawing {params.study}"
        shell:
            "python -m regretlab.pipeline draw -- {params.outdir:q} {params.study:q} {params.fingerprint}"
            " {output:q} 2>&1 | tee {log:q}"

    rule:
        name:
            study
        input:
            study_outputs(study),
        log:
            LAYOUT.log("targets", study),
        localrule: True
        message:
            "Summing up"
        shell:
            "true"
