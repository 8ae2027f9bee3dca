rule claims:
    """The claims of all studies in one table, and the verdict on each statement."""
    input:
        [receipts.of_tables(RUN, study) for study in STUDIES],
    output:
        LAYOUT.claims,
        LAYOUT.statements,
    log:
        LAYOUT.log("verdicts", "claims"),
    localrule: True
    params:
        outdir=outdir,
        studies=list(STUDIES),
        records=verbatim([f"--record={record}" for record in RUN.records]),
        rerun_when_changed=statement_sources(),
    message:
        "Collecting the claims"
    shell:
        "python -m regretlab.pipeline claims {params.outdir:q} {params.studies} {params.records:q} 2>&1 | tee {log:q}"


rule write_report:
    """Verdicts, notebooks, tables, errata and provenance on one page."""
    input:
        LAYOUT.claims,
        LAYOUT.statements,
        DRAWN.values(),
    output:
        LAYOUT.report,
        LAYOUT.results / FIGURES,
        LAYOUT.results / FACTS,
        [LAYOUT.latex(table) for table in LATEX],
    log:
        LAYOUT.log("verdicts", "report"),
    localrule: True
    params:
        config=verbatim(json.dumps(config, default=str)),
        rerun_when_changed=text_sources("page"),
    message:
        "Writing the report"
    shell:
        "python -m regretlab.pipeline report {params.config:q} 2>&1 | tee {log:q}"


rule write_article:
    input:
        rules.write_report.output,
    output:
        LAYOUT.article,
    log:
        LAYOUT.log("verdicts", "article"),
    localrule: True
    params:
        outdir=outdir,
        rerun_when_changed=text_sources("article"),
    message:
        "Typesetting the article"
    shell:
        "python -m regretlab.pipeline article {params.outdir:q} 2>&1 | tee {log:q}"


onsuccess:
    try:
        conclude(RUN, rules={job.rule.name for job in workflow.dag.jobs})
    except InputError as error:
        sys.exit(f"error: {error}")
