if "headline" not in STUDIES:  # a user's study may have the name

    rule headline:
        """The three main figures, from only the jobs that they need. A whole run reuses those jobs."""
        input:
            [
                LAYOUT.job(name, job)
                for name, study in STUDIES.items()
                for job, tasks in study.jobs.items()
                if study.headline_tasks.keys() & tasks.keys()
            ],
        log:
            LAYOUT.log("targets", "headline"),
        localrule: True
        params:
            config=verbatim(json.dumps(config, default=str)),
        message:
            "Drawing the headline figures"
        shell:
            "python -m regretlab.pipeline headline {params.config:q} 2>&1 | tee {log:q}"
