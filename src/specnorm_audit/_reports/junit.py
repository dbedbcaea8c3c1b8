"""junit.xml: a test case for each rule."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from specnorm_audit._core.report import Report
from specnorm_audit._core.safe_text import one_line
from specnorm_audit._reports.wording import by_rule, describe_finding, explain_verdict

_ELEMENTS = {"failed": "failure", "errored": "error", "skipped": "skipped"}
_LISTED = 50


def as_junit(report: Report) -> bytes:
    root = Element("testsuites", name="specnorm-audit")
    suite = SubElement(root, "testsuite", name="specnorm-audit")
    properties = SubElement(suite, "properties")
    for name, value in {"verdict": report.verdict, "sha256": report.dataset.sha256}.items():
        SubElement(properties, "property", name=name, value=value)
    findings = by_rule(report.findings)
    for rule in report.rules:
        case = SubElement(suite, "testcase", classname=rule.id.partition(".")[0], name=rule.id)
        reason = one_line(rule.reason, 1000)
        lines = [reason, *map(describe_finding, findings[rule.id][:_LISTED])]
        if len(findings[rule.id]) > _LISTED:
            lines.append(f"{len(findings[rule.id]) - _LISTED:,} more in findings.csv")
        if rule.status in _ELEMENTS:
            SubElement(case, _ELEMENTS[rule.status], message=reason).text = "\n".join(lines)
        elif rule.status == "warned":
            SubElement(case, "system-out").text = "\n".join(lines)
    # A skipped case reads as green, which an incomplete audit must not.
    if report.verdict == "incomplete" and suite.find("testcase/error") is None:
        case = SubElement(suite, "testcase", classname="gate", name="gate.complete")
        SubElement(case, "error", message=explain_verdict(report))
    paths = {"tests": "", "failures": "/failure", "errors": "/error", "skipped": "/skipped"}
    for total, path in paths.items():
        suite.attrib[total] = root.attrib[total] = str(len(suite.findall(f"testcase{path}")))
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"
