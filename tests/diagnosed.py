def rules_of(report):
    return {suspect.diagnosis.rule for suspect in report.suspects if suspect.diagnosis}
