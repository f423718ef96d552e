"""`elicit-weigh room`: a live class as the panel. Its rules, results, server and pages."""
