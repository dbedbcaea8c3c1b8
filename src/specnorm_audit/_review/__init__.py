"""From flags to verdicts, estimates and a corrected release."""
